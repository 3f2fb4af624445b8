"""REDCap's exports: its tick boxes and its repeated instruments."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from hiddenpop.arrays import BoolArray
from hiddenpop.tables.column import NO_VALUE, Column
from hiddenpop.tables.export_columns import is_redcap_form_end, redcap_boxes, redcap_columns
from hiddenpop.tables.table import Table

# Not a blank, since a study may say that a blank means no.
UNFILLED = "never filled in"
_UNTICKED = ("0", "Unchecked")
_MISSING_DATA_BOXES = ("ni", "unk", "nask", "asku", "nav", "navu", "msk", "inv")
_NOT_ENTERED = (
    r"redcap_.*|.*_timestamp|event_name|repeat_inst.*|data_access_group|survey_identifier"
)


def mark_unfilled_boxes(table: Table, wanted: Collection[int]) -> Table:
    """REDCap writes 0 in a box that nobody looked at. Here that is no answer.

    It is so where a form is incomplete and has nothing from the box's question on: an export need
    not show where a form starts. If the team marks no form complete, all of it must be empty.
    It is so too in a question whose box for a missing data code is ticked.
    """
    boxes = redcap_boxes(table.header)
    if boxes.keys().isdisjoint(wanted) or len(table.columns) < len(table.header.names):
        return table

    def holds(i: int, answers: tuple[str, ...]) -> BoolArray:
        return table.columns[i].among(answers)[table.columns[i].codes]

    unfilled: dict[int, BoolArray] = {}
    for *fields, end in _forms(table):
        empty, from_here = holds(end, ("0", "Incomplete", *NO_VALUE)), {}
        marks_complete = not empty.all()
        for i in reversed(fields):
            empty = empty & holds(i, (*NO_VALUE, *(_UNTICKED if i in boxes else ())))
            if i in boxes:
                from_here[boxes[i][0]] = empty
        for i in boxes.keys() & fields:
            unfilled[i] = from_here[boxes[i][0]] if marks_complete else empty
    for code, (question, choice) in boxes.items():
        if choice in _MISSING_DATA_BOXES:
            for i in (i for i in unfilled if boxes[i][0] == question and i != code):
                unfilled[i] = unfilled[i] | holds(code, ("1",))
    unfilled = {i: rows & holds(i, _UNTICKED) for i, rows in unfilled.items() if i in wanted}
    marked = {
        i: table.columns[i].with_values(np.where(rows, UNFILLED, ""))
        for i, rows in unfilled.items()
    }
    rows = table.rows[np.any([np.zeros(len(table), bool), *unfilled.values()], axis=0)]
    remarks = {**table.remarks, "unfilled_form": rows}
    return replace(table, columns={**table.columns, **marked}, remarks=remarks)


def _forms(table: Table) -> list[list[int]]:
    """Each form's columns that someone enters, and last its status."""
    forms: list[list[int]] = [[]]
    for i, name in list(enumerate(table.header.names))[1:]:
        if not re.fullmatch(_NOT_ENTERED, table.header.keys[i]):
            forms[-1].append(i)
        if is_redcap_form_end(name):
            # A question may be named so too, such as treatment_complete, but is then yes or no.
            keys = set(table.columns[i].keys)
            if "2" in keys or "1" not in keys or i == len(table.header.names) - 1:
                forms.append([])
    return [form for form in forms[:-1] if form]


def fold_repeats(table: Table) -> Table:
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
