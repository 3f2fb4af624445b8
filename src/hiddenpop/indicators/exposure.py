"""How few people a published row could point to, for the disclosure rules to judge."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray


def fewest_among_parts(counts: ArrayLike) -> FloatArray:
    """For each part of a known total, the smallest count that showing it and all larger ones tells.

    That is its own count, or the sum of the smaller parts, which follows by subtraction. A count
    of 0 points to nobody, and so is infinite here.
    """
    counts = np.asarray(counts, dtype=float)
    order = np.argsort(counts, kind="stable")
    smaller = np.empty(len(counts))
    smaller[order] = np.cumsum(counts[order]) - counts[order]
    return np.min([counts, smaller], axis=0, where=np.array([counts, smaller]) > 0, initial=np.inf)


def fewest_apart(numbers: pd.Series) -> float:
    """How many people differ from the commonest value: for 0 and 1, a mean tells that count."""
    return float(numbers.count() - numbers.value_counts().to_numpy().max(initial=0) or np.inf)


def fewest_by_covariate(comparison: pd.DataFrame, *frames: pd.DataFrame) -> FloatArray:
    """For each row of an integration's comparison, from both samples' covariates."""
    fewest = np.empty(len(comparison))
    for name, rows in comparison.groupby("covariate").indices.items():
        counts = comparison.iloc[rows][["sample_numerator", "reference_numerator"]].to_numpy()
        if np.isnan(counts).all():
            fewest[rows] = min(fewest_apart(frame[name]) for frame in frames)
        else:
            fewest[rows] = np.min([fewest_among_parts(side) for side in counts.T], axis=0)
    return fewest


def merge_bands(overlap: pd.DataFrame, least: int) -> pd.DataFrame:
    """Join neighbouring bands until each sample has nobody, or at least `least`, in each."""
    counts = overlap[["sample_n", "reference_n"]].reset_index(drop=True)
    band = np.arange(len(overlap))
    while len(merged := counts.groupby(band).sum()) > 1:
        small = np.flatnonzero(((merged > 0) & (merged < least)).any(axis=1))
        if not len(small):
            break
        # Bands join inwards, since it is the tails that are thin.
        band[band > small[0] - (small[0] >= len(merged) / 2)] -= 1
    how = dict.fromkeys(overlap.columns, "sum") | {"lower": "min", "upper": "max"}
    return overlap.groupby(band).agg(how).reset_index(drop=True)
