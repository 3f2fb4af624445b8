"""Lists of names within a note."""

from collections.abc import Iterable, Sequence
from functools import reduce

from hiddenpop.notes import N_, Kind, Note


class NameNote(Kind):
    AND_MORE = N_("{names} and {count:,} more")
    EITHER = N_("{first} or {second}")


def some_names(names: Iterable[str], *, most: int = 10) -> list[str] | Note:
    """The first few, and how many more there are."""
    every = list(names)
    if len(every) <= most:
        return every
    return NameNote.AND_MORE(names=every[:most], count=len(every) - most)


def any_of(names: Sequence[str]) -> str:
    return reduce(lambda first, second: NameNote.EITHER(first=first, second=second), names)
