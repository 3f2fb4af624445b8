"""Names of populations, areas and surveys, in which letter case and spacing do not matter."""

import re
import unicodedata
from collections.abc import Iterable


def folded(name: str | None) -> str:
    """What all spellings of a name share. Nor does a final "." or ".0" count."""
    plain = " ".join(unicodedata.normalize("NFKC", name or "").casefold().split())
    return re.sub(r"(?<=\d)[.,]0$|\.+$", "", plain)


def is_same(name: str | None, other: str | None) -> bool:
    return folded(name) == folded(other)


def spelled_among(name: str | None, spellings: Iterable[str]) -> str | None:
    """The first of `spellings` that is the same name."""
    return next((other for other in spellings if is_same(name, other)), None)
