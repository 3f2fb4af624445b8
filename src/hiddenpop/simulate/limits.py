"""What a simulation may be asked for."""

from hiddenpop.errors import check_between

MOST_PEOPLE = 10**8
"""Of those who each take a row in memory."""


def check_counts(**values: float) -> None:
    check_between(1, MOST_PEOPLE, **values)


def check_spreads(**values: float) -> None:
    """Standard deviations on a log scale, where 5 is already a factor of 150."""
    check_between(0, 5, **values)
