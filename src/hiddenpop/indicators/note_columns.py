"""Setting the `note` and `notes` of many rows at once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.notes import Note, Notes
from hiddenpop.notes.tables import note_cells, notes_in, with_notes


def first_note(conditions: Mapping[Note, Any]) -> dict[str, np.ndarray]:
    """Both columns as arrays shaped like the conditions, with the first note that holds, if any."""
    cells = [*(note_cells([note]) for note in conditions), note_cells([])]
    first = np.select(list(conditions.values()), list(range(len(conditions))), len(conditions))
    return {name: np.array([each[name] for each in cells], object)[first] for name in cells[0]}


def noted_first(table: pd.DataFrame, rows: Any, notes: Notes) -> pd.DataFrame:
    """The table with these notes before the own of some `rows`."""
    pairs = zip(np.broadcast_to(rows, len(table)), notes_in(table), strict=True)
    return with_notes(table, (notes + own if chosen else own for chosen, own in pairs))


def noted_only(table: pd.DataFrame, rows: Any, note: Note) -> pd.DataFrame:
    """The table with this note in place of the own of some `rows`."""
    chosen = np.broadcast_to(rows, len(table))
    cells = {name: cell for name, cell in note_cells([note]).items() if name in table}
    return table.assign(
        **{name: table[name].astype("str").mask(chosen, cell) for name, cell in cells.items()}
    )
