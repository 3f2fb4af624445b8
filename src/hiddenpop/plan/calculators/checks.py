"""Checks of the numbers that a calculator is given."""

from collections.abc import Callable

from hiddenpop.errors import InputError

EVERYONE = 10**10


def _check(values: dict[str, float | None], holds: Callable[[float], bool], mend: str) -> None:
    for name, value in values.items():
        if value is not None and not holds(value):
            raise InputError(f"The {name.replace('_', ' ')} given is {value:g}; {mend}.")


def check_people(**values: float | None) -> None:
    _check(values, lambda value: 1 <= value <= EVERYONE, f"give a number from 1 to {EVERYONE:,}")


def check_shares(**values: float | None) -> None:
    _check(values, lambda value: 1e-9 < value < 1, "give a share above 0 and below 1: 5% is 0.05")


def check_positive(**values: float | None) -> None:
    _check(values, lambda value: 1e-12 < value < 1e12, "give a number above 0")
