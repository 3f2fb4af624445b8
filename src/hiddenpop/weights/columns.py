"""Checks and codes for the columns that describe a design."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import BoolArray, FloatArray, IntArray
from hiddenpop.errors import InputError, some


def as_series(values: ArrayLike, name: str, rows: int | None = None) -> pd.Series:
    """The values as a Series under their own name if they have one, and of the right length."""
    series = pd.Series(values, copy=False)
    series = series.rename(name) if series.name is None else series
    if rows is not None and len(series) != rows:
        raise InputError(f"Column '{series.name}' has {len(series):,} rows; it needs {rows:,}.")
    return series


def row_numbers(wrong: BoolArray) -> str:
    """The first few rows that are marked, counted from 1."""
    return "row " + some(np.flatnonzero(wrong) + 1, most=5)


def checked_weights(weights: ArrayLike, *, what: str = "weight") -> FloatArray:
    """The column as floats, none of them missing, infinite or negative, and not all zero."""
    series = as_series(weights, "weights")
    values = pd.to_numeric(series, errors="coerce").to_numpy(float, na_value=np.nan)
    for wrong, fault in ((~np.isfinite(values), "no usable"), (values < 0, "a negative")):
        if wrong.any():
            raise InputError(
                f"Column '{series.name}' has {fault} {what} in {row_numbers(wrong)}. "
                "Correct it, or remove the row."
            )
    if not values.any():
        raise InputError(f"Column '{series.name}' has no {what} above zero.")
    return values


def level_codes(column: pd.Series) -> tuple[IntArray, pd.Index]:
    """A code for each row, and the levels that occur, in order. A blank is an error."""
    codes, levels = pd.factorize(column, sort=True)
    if (blank := codes < 0).any():
        raise InputError(
            f"Column '{column.name}' is blank in {row_numbers(blank)}. "
            "Fill it in, or remove the row."
        )
    return codes, levels


def pair_codes(
    first: IntArray, second: IntArray, width: int
) -> tuple[IntArray, IntArray, IntArray]:
    """Number the pairs that occur, in order: each row's pair, and each pair's two parts.

    `second` is below `width`.
    """
    keys = first * width + second
    if keys.max() < 8 * len(keys):
        # Counting is several times quicker than sorting, while the table stays small.
        occurs = np.bincount(keys) > 0
        pairs, codes = np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]
    else:
        pairs, codes = np.unique(keys, return_inverse=True)
    return codes, pairs // width, pairs % width


def sum_by(groups: IntArray, values: FloatArray, count: int) -> FloatArray:
    """The count × k totals of n × k values."""
    totals = np.empty((values.shape[1], count))
    for total, column in zip(totals, values.T, strict=True):
        total[:] = np.bincount(groups, column, count)
    return totals.T
