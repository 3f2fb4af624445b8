"""The errors that are the user's to mend, and the words that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

EXIT_CODES = {"ok": 0, "fault": 1, "bad_input": 2, "busy": 3}


class BusyError(Exception):
    """Another command is at work on the study."""


class InputError(ValueError):
    """Mistakes in settings or data. Each names the file, the row or key, and the mend."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Problems(list[str]):
    """Gathers mistakes, so that the user sees them all at once."""

    @contextmanager
    def gather(self, where: str = "") -> Iterator[None]:
        """Keep the block's InputError, led by `where`, and carry on after the block."""
        try:
            yield
        except InputError as error:
            self.extend(f"{where}: {problem}" if where else problem for problem in error.problems)

    def raise_any(self) -> None:
        if self:
            raise InputError(*dict.fromkeys(self))


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"`level` must be between 0 and 1, such as 0.95, not {level}.")


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or lists them if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {some(by_folded.values(), most=20)}." if by_folded else "There are none."


def some(items: Iterable[object], *, most: int = 10) -> str:
    """The first few items, and how many more there are."""
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more
