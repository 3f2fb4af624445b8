"""Setting aside the rows of a table that are not records."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from hiddenpop.arrays import BoolArray
from hiddenpop.tables.column import Column
from hiddenpop.tables.request import redcap_columns
from hiddenpop.tables.table import Table

# A cell that stands alone below a table is a note if it has several words, or is a rule or fence.
NOTE = r"[^\W\d].* |^[-=`_*]{3}"
_TOTAL = r"(?i)(grand |sub)?(totals?|totale|totaux|sum|summe|gesamt|итого|всего|всього) ?:?"


def tidy_rows(table: Table) -> Table:
    """The table without blank rows, repeats of the header, and totals and notes at its foot."""
    filled = np.zeros(len(table), np.int32)
    like_header = np.zeros(len(table), np.int32)
    for i, column in table.columns.items():
        filled += ~column.blank
        if (name := table.header.names[i]) and (same := column.values == name).any():
            like_header += same.to_numpy()[column.codes]
    aside = (like_header == filled) & (filled > 1)
    for position in np.flatnonzero(filled)[::-1]:
        if not _is_footer(table, position):
            break
        aside[position] = True
    set_aside = np.append(table.remarks.get("rows_set_aside", []), table.rows[aside]).astype(int)
    table = replace(table, remarks={**table.remarks, "rows_set_aside": set_aside})
    kept = (filled > 0) & ~aside
    return _fold_repeats(table if kept.all() else table.take(np.flatnonzero(kept)))


def _is_footer(table: Table, position: int) -> bool:
    cells = [table.columns[i].cell(position) for i in sorted(table.columns)]
    first, *others = filter(None, cells)
    if re.fullmatch(_TOTAL, first):
        return not any(re.search(r"[^\W\d]{2}", cell) for cell in others)
    return not others and len(cells) > 2 and bool(cells[0]) and bool(re.search(NOTE, first))


def _fold_repeats(table: Table) -> Table:
    """One row a record, where REDCap gives each repeat of an instrument a row of its own.

    A column's value is that of the record's own row, or else of the first repeat that has one.
    """
    redcap = {role: table.header.names[i] for role, i in redcap_columns(table.header).items()}
    if "repeat_instrument" not in redcap or "repeat_instance" not in redcap:
        return table
    repeat = np.nan_to_num(table.numbers(redcap["repeat_instance"]))
    if not repeat.any():
        return table
    names = [table.names[0], *([redcap["event_name"]] if "event_name" in redcap else [])]
    keys = pd.DataFrame({name: table.text(name) for name in names})
    record = keys.groupby(names, dropna=False, sort=False).ngroup().to_numpy()
    in_turn = np.argsort(repeat, kind="stable")

    def firsts(eligible: BoolArray) -> pd.Series:
        positions = in_turn[eligible[in_turn]]
        return pd.Series(positions).groupby(record[positions]).first()

    # A second row of a record that is no repeat stays, to be found as a repeated id.
    kept = np.union1d(firsts(np.ones(len(table), bool)), np.flatnonzero(repeat == 0))
    columns: dict[int, Column] = {}
    differing = np.zeros(len(table), bool)
    for i, column in table.columns.items():
        answered = ~column.blank
        first = firsts(answered).reindex(record, fill_value=-1).to_numpy()
        columns[i] = column.take(np.where(answered, np.arange(len(table)), first)[kept])
        if table.header.names[i] not in redcap.values():
            differing |= answered & (repeat > 0) & (column.codes != column.codes[first])
    remarks = {
        "repeats_folded": np.delete(table.rows, kept),
        "repeats_differ": table.rows[differing],
    }
    return replace(
        table, columns=columns, rows=table.rows[kept], remarks={**table.remarks, **remarks}
    )
