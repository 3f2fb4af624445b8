"""Notes in a table: `notes` holds their codes and values, and `note` their English text."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from hiddenpop.notes import Kind, Note, Notes, decode, encode, text_of


def note_cells(notes: Sequence[Note]) -> dict[str, str]:
    """One row's two cells."""
    return {"note": text_of(notes), "notes": encode(notes)}


def notes_in(table: pd.DataFrame) -> list[Notes]:
    return [*map(decode, table["notes"].tolist())]


def has_note(row: Any, kind: Kind) -> bool:
    return any(note.kind is kind for note in decode(row.notes))


def with_notes(table: pd.DataFrame, notes: Iterable[Notes]) -> pd.DataFrame:
    """The table with these notes, one tuple a row, in place of any that it had."""
    rows = list(notes)
    cells = {each: note_cells(each) for each in set(rows)}
    columns = {name: [cells[each][name] for each in rows] for name in ("note", "notes")}
    return table.assign(**{name: pd.array(cells, dtype="str") for name, cells in columns.items()})
