"""Finding a column by a name that a person typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from hiddenpop.errors import InputError, some, suggest

_EXPORT_COLUMNS = {"_uuid", "_index", "_submission_time", "KEY", "SubmissionDate"}


def name_key(name: str) -> str:
    """A name without its letter case or the kind of punctuation between its words."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_.\-/:()\[\]'\"*`]+", "_", folded).strip("_")


class Headers:
    """A table's column names, to be looked up exactly, then loosely, then without a group."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._keys = [name_key(name) for name in names]

    @cached_property
    def _ungrouped(self) -> list[str]:
        """Each name without the prefix that KoboToolbox and ODK give to a group of questions.

        A point or hyphen also occurs inside names, and `id` must not find `recruiter.id`. So it
        counts only in such an export, or where other columns share the prefix.
        """
        parts = [re.split(r"[/:.-]", name) for name in self.names]
        shared = Counter(part[0] for part in parts if len(part) > 1)
        export = not _EXPORT_COLUMNS.isdisjoint(self.names)
        return [
            name_key(part[-1] if export or shared[part[0]] > 1 else name.rpartition("/")[2])
            for name, part in zip(self.names, parts, strict=True)
        ]

    def matches(self, name: str) -> list[int]:
        key = name_key(name)
        return (
            [i for i, other in enumerate(self.names) if other == name.strip()]
            or [i for i, other in enumerate(self._keys) if key and other == key]
            or [i for i, other in enumerate(self._ungrouped) if key and other == key]
        )

    def count(self, names: Iterable[str]) -> int:
        """How many of `names` are here."""
        return sum(bool(self.matches(name)) for name in names)

    def position(self, name: str) -> int:
        found = self.matches(name)
        if not found:
            raise InputError(
                f"There is no column '{name}'. {suggest(name, filter(None, self.names))}"
            )
        if len(found) > 1:
            fitting = some(f"'{self.names[i]}' (column {i + 1})" for i in found)
            raise InputError(
                f"More than one column fits '{name}': {fitting}. "
                "Use the full name, or rename all but one."
            )
        return found[0]
