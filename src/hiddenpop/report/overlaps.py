"""Disclosure rules for rows that overlap, or that add up to a published whole."""

from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.report.disclosure import SERIES, three_digits
from hiddenpop.report.suppression import is_small
from hiddenpop.study.settings import DisclosureSettings


def _series(table: pd.DataFrame) -> pd.Series:
    return table.groupby(SERIES, dropna=False, sort=False).ngroup()


def _is_safe(people: Any, positive: Any, limits: DisclosureSettings) -> Any:
    small = is_small(positive, limits) | is_small(people - positive, limits)
    return (people >= limits.withhold_below) & np.logical_not(small)


def running_estimates(table: pd.DataFrame, limits: DisclosureSettings) -> pd.DataFrame:
    """Points of each curve, skipping as many as it takes for no step to hold a small count.

    A question's categories add up, so they keep the same points.
    """
    n, yes = table["n"].to_numpy(), table["numerator"].fillna(0).to_numpy()
    category = _series(table).to_numpy()

    def is_safe(step: np.ndarray) -> bool:
        return bool(_is_safe(step.sum(), step, limits).all())

    kept = np.zeros(len(table), dtype=bool)
    for rows in table.groupby(["survey", "indicator"]).indices.values():
        people, point = np.unique(n[rows], return_inverse=True)
        answer = np.unique(category[rows], return_inverse=True)[1]
        # The last column is everybody else: those who said no, or gave a withheld answer.
        counts = np.zeros((len(people), answer.max() + 2))
        counts[point, answer] = yes[rows]
        counts[:, -1] = people - counts.sum(axis=1)
        points, before = [len(people) - 1], np.zeros_like(counts[0])
        for at, so_far in enumerate(counts[:-1]):
            if is_safe(so_far - before) and is_safe(counts[-1] - so_far):
                points.append(at)
                before = so_far
        kept[rows] = np.isin(point, points)
    return table[kept]


def chain_estimates(table: pd.DataFrame, limits: DisclosureSettings) -> pd.DataFrame:
    """Chains with enough answers, each share moved to the middle of a band of five people.

    Withholding would hide just what the plot is for: a chain in which an answer is very rare.
    """
    series, shown = _series(table), table["n"] >= limits.withhold_below
    left_over = table["n"].mask(shown, 0).groupby(series).transform("sum")
    smallest = table["n"].where(shown).groupby(series).rank(method="first") == 1
    table = table[shown & ~(smallest & is_small(left_over, limits))]
    n, share, band = table["n"], table["estimate"], limits.smallest_count
    if band == 1:
        return table
    rarer = np.minimum((np.minimum(share, 1 - share) * n // band + 0.5) * band / n, 0.5)
    blurred = rarer.where(share < 0.5, 1 - rarer)
    return table.assign(estimate=blurred.where(table["statistic"] == "share", share))


def reruns(table: pd.DataFrame, limits: DisclosureSettings) -> pd.DataFrame:
    """Changes that tell no small count, among the people affected by a rerun or among the rest.

    Missing network sizes are nearly always few, so their change is rounded to five people's worth.
    """
    refilled = table["check"] == "missing_degree"
    safe = _is_safe(table["n_affected"], table["numerator_affected"], limits)
    safe = safe.mask(refilled, table["n_affected"] >= limits.smallest_count)
    table = table[safe & _is_safe(table["n"], table["numerator"], limits)]
    step = limits.smallest_count / table["n"]
    rough = (table["check"] == "missing_degree") & (table["statistic"] == "share")
    return table.assign(change=table["change"].mask(rough, (table["change"] / step).round() * step))


def rough_measures(table: pd.DataFrame, _: DisclosureSettings) -> pd.DataFrame:
    """Correlations and ratios to the nearest 0.05, as more digits give the counts behind them."""
    return table.assign(
        **{
            name: (20 * table[name]).round() / 20
            for name in ("correlation", "ratio")
            if name in table
        }
    )


def rough_mean(table: pd.DataFrame, _: DisclosureSettings) -> pd.DataFrame:
    """More digits would tell how many people the mean leaves out."""
    return table.assign(mean=three_digits(table["mean"]))


def comparisons(table: pd.DataFrame, _: DisclosureSettings) -> pd.DataFrame:
    """A group in which nobody answered is not withheld, but may be too small to be named."""
    return table[(table["n"] > 0) & (table["n_versus"] > 0)]


def without_withheld(table: pd.DataFrame, _: DisclosureSettings) -> pd.DataFrame:
    """A difference or an average, less its published parts, would give the withheld one."""
    return table[~table["withheld"]].drop(columns="withheld")
