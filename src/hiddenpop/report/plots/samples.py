"""Figures of pools, of adjusted convenience samples and of regressions."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.report.plots.style import (
    BLUE,
    GREY,
    INK,
    PALE,
    VERMILION,
    Axes,
    intervals,
    log_scale,
    name_rows,
    percent_scale,
    series_styles,
    short,
)

MOST_ROWS, MOST_SERIES = 28, 5
# The usual mark of good balance, in standard deviations.
BALANCED = 0.1


def side_by_side(
    axes: Axes, *, names: Sequence[str], series: Mapping[str, Mapping[str, Sequence[float]]]
) -> None:
    """Shares with their intervals. The last series is the pool."""
    shifts = np.linspace(-0.28, 0.28, len(series))
    for shift, (label, shares), style in zip(shifts, series.items(), series_styles(), strict=False):
        figures = np.array([shares.get(name, [np.nan] * 3) for name in names], dtype=float)
        style |= {"markerfacecolor": "white", "markersize": 4}
        if shift == shifts[-1]:
            style = {"color": INK, "marker": "D"}
        intervals(axes, np.arange(len(names)) + shift, *figures.T, label=short(label, 40), **style)
    name_rows(axes, names)
    percent_scale(axes, "Share of the population", along="x")


def balance(axes: Axes, *, names: Sequence[str], gaps: Mapping[str, ArrayLike]) -> None:
    axes.axvspan(-BALANCED, BALANCED, color="#ececec", linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.6)
    marks = [(VERMILION, "o", "white", 0), (BLUE, "s", BLUE, -0.15), (INK, "^", INK, 0.15)]
    for (label, values), (colour, marker, face, shift) in zip(gaps.items(), marks, strict=False):
        rows = np.arange(len(names)) + shift
        axes.plot(np.asarray(values), rows, marker, color=colour, markerfacecolor=face, label=label)
    name_rows(axes, _with_short_columns(names))
    axes.set_xlabel("Volunteers less the reference, in standard deviations")


def overlap(axes: Axes, *, bands: pd.DataFrame) -> None:
    """Densities, since bands with few people are merged and so differ in width."""
    edges = np.append(bands["lower"], bands["upper"].iloc[-1])
    for column, label, style in (
        ("reference_share", "Reference", {"color": PALE, "fill": True}),
        ("sample_share", "Volunteers", {"color": VERMILION, "linestyle": "--", "linewidth": 1.3}),
        ("adjusted_share", "Volunteers, weighted", {"color": BLUE, "linewidth": 1.3}),
    ):
        axes.stairs(bands[column] / np.diff(edges), edges, label=label, **style)
    axes.set(xlim=(0, 1), yticks=[], xlabel="Resemblance to the volunteers")
    axes.spines["left"].set_visible(False)


def effects(
    axes: Axes, *, names: Sequence[str], figures: Sequence[Sequence[float]], is_odds: bool
) -> None:
    values = np.exp(figures) if is_odds else np.array(figures)
    axes.axvline(float(is_odds), color=GREY, linestyle=":")
    intervals(axes, np.arange(len(names)), *values.T)
    name_rows(axes, _with_short_columns(names))
    if is_odds:
        log_scale(axes, [1, *values.ravel()], "Odds ratio (log scale)")
    else:
        axes.set_xlabel("Coefficient")


def _with_short_columns(terms: Sequence[str]) -> list[str]:
    """In `column: level`, it is the level that tells one row from the next."""
    parts = (term.partition(": ") for term in terms)
    return [f"{short(column, 28)}: {level}" if level else column for column, _, level in parts]
