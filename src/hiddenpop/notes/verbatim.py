"""A caller's own sentences, which have no code. They are shown as they are, in any language."""

from collections.abc import Iterable

from hiddenpop.notes import N_, Kind, Note, Notes


class VerbatimNote(Kind):
    TEXT = N_("{text}")


def as_notes(sentences: Iterable[str]) -> Notes:
    return tuple(s if isinstance(s, Note) else VerbatimNote.TEXT(text=s) for s in sentences if s)
