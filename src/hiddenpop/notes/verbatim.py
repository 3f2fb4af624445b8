"""Sentences that reach a result without a code. They are shown as they are, in any language."""

from collections.abc import Iterable

from hiddenpop.notes import N_, Kind, Note, Notes, decode, text_of


class VerbatimNote(Kind):
    TEXT = N_("{text}")


def as_notes(sentences: Iterable[str]) -> Notes:
    return tuple(s if isinstance(s, Note) else VerbatimNote.TEXT(text=s) for s in sentences if s)


def notes_or_text(cell: object, text: object) -> Notes:
    """A row's notes, or its English text where that was written without them."""
    notes = decode(cell)
    return as_notes([text]) if isinstance(text, str) and text != text_of(notes) else notes
