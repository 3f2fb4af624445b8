"""Telling a row of column names from a respondent's row."""

import re

import numpy as np
import pandas as pd

from hiddenpop.tables.column import NO_VALUE, answer_keys
from hiddenpop.tables.table import Table

# Numbers, dates, times and phone numbers.
_FIGURES = r"[-+(<>]?\d[\d ()+.,:/TZ-]*"


def starts_with_data(table: Table) -> bool:
    """Whether the header is like the rows below it in a third of the columns that can tell."""
    like, unlike = _likeness(table)
    return like > 0 and 2 * like >= unlike


def has_header(table: Table) -> bool:
    """Whether the header is clearly one. Over nothing but free text, that cannot be seen."""
    like, unlike = _likeness(table)
    return 2 * like < unlike


def _likeness(table: Table) -> tuple[int, int]:
    names = table.header.names
    numbers = [int(name) for name in names if re.fullmatch(r"[0-9]{1,4}", name)]
    steps = np.diff(numbers)
    numbered_questions = len(numbers) > 2 and steps.min() > 0 and np.median(steps) == 1
    verdicts = [
        not numbered_questions
        if re.fullmatch(_FIGURES, names[i])
        else _could_be_among(names[i], column.values, np.bincount(column.codes))
        for i, column in table.columns.items()
        if names[i]
    ]
    return verdicts.count(True), verdicts.count(False)


def _could_be_among(name: str, values: pd.Series, counts: np.ndarray) -> bool | None:
    keys = answer_keys(values)
    key = answer_keys(pd.Series([name], dtype="str"))[0]
    if key in NO_VALUE or (keys == key).any():
        return True
    given = np.flatnonzero(~keys.isin(NO_VALUE).to_numpy()[: len(counts)])
    if not len(given):
        return None
    values, counts = values.iloc[given], counts[given]
    if np.average(values.str.fullmatch(_FIGURES), weights=counts) > 0.5:
        return False
    if np.average(values.str.contains(r"\d"), weights=counts) > 0.9:
        shapes = values.str.replace(r"\d+", "0", regex=True)
        return bool((shapes == re.sub(r"\d+", "0", name)).any())
    # Where few answers are one person's alone, the first row's would be met again.
    return False if (counts == 1).sum() < 0.1 * counts.sum() else None
