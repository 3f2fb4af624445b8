"""Numbers that look like codes for a missing answer."""

from collections.abc import Mapping
from itertools import chain

import numpy as np
from pandas.api.extensions import ExtensionArray

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import some
from hiddenpop.ingest.answers import group_of, source_column, within
from hiddenpop.ingest.bounds import are_results
from hiddenpop.ingest.sources import Sources
from hiddenpop.study.layouts import Group, Variable


def note_suspicious_answers(
    sources: Sources,
    variable: Variable,
    groups: Mapping[str, Group],
    answers: FloatArray | ExtensionArray,
) -> None:
    """For answers that are numbers, or were cut from numbers: an age of 999 is "25 or over"."""
    name, group = source_column(variable, groups), group_of(variable, groups)
    if isinstance(answers, np.ndarray):
        note_suspicious_codes(sources, name, answers)
    elif group and group.cuts:
        with sources.table_of(name) as table:
            column = within(table, name, ~answers.isna())
            placed = column.not_numbers | column.among(chain(*group.merge.values()))
            numbers = table.with_column(name, column.blanked(placed)).numbers(name)
        note_suspicious_codes(sources, name, numbers)


def note_suspicious_codes(sources: Sources, name: str, numbers: FloatArray) -> None:
    """Numbers such as 99, 888 or 9998 that top all others or recur, and those with a label."""
    column = sources.tables[sources.file_of(name)].column(name)
    distinct, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    nines = [10**digits - less for digits in range(2, 10) for less in (1, 2, 3)]
    runs = [int(digit * length) for digit in "78" for length in range(2, 10)]
    like = np.isin(np.abs(distinct), nines + runs) | np.isin(distinct, [-1, -7, -8, -9])
    usual = distinct[~like]
    beyond = (distinct > usual.max(initial=0)) | (distinct < usual.min(initial=0))
    # Beside 87, or between 98 and 100, the same number is a count like any other.
    step = np.isin(distinct - 1, usual) | np.isin(distinct - 1, distinct) & ~beyond
    suspects = distinct[like & ~step & (beyond | (counts > 1) & (distinct >= 99))]
    which = np.isin(numbers, suspects)
    if column.labels and (labelled := column.values.isin(list(column.labels))).mean() < 0.5:
        which |= labelled.to_numpy()[column.codes] & ~np.isnan(numbers) & (numbers != 0)
    if not which.any():
        return
    results = are_results(column, np.bincount(column.codes, which, len(column.values)) > 0)
    mend = f"Where one stands for a result in '{name}', write that result's number in its place."
    if codes := some(f"{code:.15g}" for code in np.unique(numbers[which & ~results[column.codes]])):
        mend += f" If they mean no answer, add `missing: {{{name}: [{codes}]}}` to the layout."
    sources.note("suspicious_code", which, mend)
