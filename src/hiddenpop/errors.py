"""The errors that are the user's to mend, and the words that they share."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

EXIT_CODES = {"ok": 0, "fault": 1, "bad_input": 2, "busy": 3}
EVERYONE = 10**10
"""More people than are alive."""


class BusyError(Exception):
    """Another command is at work on the study."""


class InputError(ValueError):
    """Mistakes in settings or data. Each names the file, the row or key, and the mend.

    Attributes
    ----------
    problems : tuple of str
        One message a mistake.

    Examples
    --------
    >>> import hiddenpop
    >>> try:
    ...     hiddenpop.Multiplier("Key rings", count=0)
    ... except hiddenpop.InputError as error:
    ...     len(error.problems)
    1
    """

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)

    def at(self, where: str) -> list[str]:
        """The problems, each led by the place to mend."""
        return [f"{where}: {problem}" if where else problem for problem in self.problems]


class Problems(list[str]):
    """Gathers mistakes, so that the user sees them all at once."""

    @contextmanager
    def gather(self, where: str = "") -> Iterator[None]:
        """Keep the block's InputError, led by `where`, and carry on after the block."""
        try:
            yield
        except InputError as error:
            self.extend(error.at(where))

    def raise_any(self) -> None:
        if self:
            raise InputError(*dict.fromkeys(self))


@contextmanager
def located(where: str) -> Iterator[None]:
    """Lead the block's problems by the place to mend."""
    try:
        yield
    except InputError as error:
        raise InputError(*error.at(where)) from None


def setting(key: str) -> str:
    """A key of the settings, as a place to mend."""
    return f"config/config.yaml: '{key}'"


def check_choice(word: str, choices: Collection[str], what: str) -> None:
    if word not in choices:
        raise InputError(no_such(what, word, choices, opening="There"))


def no_such(what: str, name: str, known: Iterable[str], *, opening: str = "there") -> str:
    """By default it follows a place and a colon."""
    return f"{opening} is no {what} '{name}'. {suggest(name, known)}"


def check_level(level: float, name: str = "level") -> None:
    if not 0.5 <= level < 1:
        raise InputError(f"`{name}` must be from 0.5 to below 1, such as 0.95, not {level}.")


def _check(values: dict[str, float | None], holds: Callable[[float], bool], mend: str) -> None:
    for name, value in values.items():
        if value is not None and not holds(value):
            raise InputError(f"The {name.replace('_', ' ')} given is {value:g}; {mend}.")


def check_between(least: float, most: float, /, **values: float | None) -> None:
    _check(values, lambda v: least <= v <= most, f"give a number from {least:,} to {most:,}")


def check_people(**values: float | None) -> None:
    check_between(1, EVERYONE, **values)


def check_shares(**values: float | None) -> None:
    _check(values, lambda value: 1e-9 < value < 1, "give a share above 0 and below 1: 5% is 0.05")


def check_chances(**values: float | None) -> None:
    _check(values, lambda value: 0 <= value <= 1, "give a share from 0 to 1: 5% is 0.05")


def check_positive(**values: float | None) -> None:
    _check(values, lambda value: 1e-12 < value < 1e12, "give a number above 0")


def check_confidence(percents: Iterable[float | None]) -> None:
    for percent in percents:
        _check(
            {"confidence": percent},
            lambda value: value == 0 or 1 < value <= 100,
            "give 0, or a percentage above 1 and up to 100: a half is 50",
        )


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or lists them if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {some(by_folded.values(), most=20)}." if by_folded else "There are none."


def some(items: Iterable[object], *, most: int = 10) -> str:
    """The first few items, and how many more there are."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(str, every[:most])) + more


def row_list(rows: Iterable[int]) -> str:
    """Such as "row 7" or "rows 7, 9 and 12 more"."""
    numbers = sorted(rows)
    return f"row{'s' * (len(numbers) > 1)} {some(numbers, most=5)}"
