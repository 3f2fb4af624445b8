"""Figures of size estimates and of beliefs about size."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.report.plots.style import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    Axes,
    intervals,
    log_scale,
    name_rows,
)
from hiddenpop.size.stored import read_distribution

Outline = Mapping[str, Any]
SCALE = "People (log scale)"
MARKS: dict[str, dict[str, str]] = {
    "ok": {"label": "Passed its checks", "color": BLUE},
    "doubtful": {"label": "Doubtful", "color": VERMILION, "markerfacecolor": "white"},
    "excluded": {"label": "Excluded", "color": GREY, "marker": "x"},
    "consensus": {"label": "Consensus", "color": INK, "marker": "D"},
}


def median(row: Any) -> float:
    return float(read_distribution(row).quantile(0.5))


def rough(sizes: ArrayLike) -> FloatArray:
    """To half a per cent, which no eye can tell. One expert's new figure moves every consensus
    by far less, so most figures then need no redrawing."""
    return np.asarray(np.exp(np.round(200 * np.log(np.asarray(sizes, dtype=float))) / 200))


def outline(row: Any) -> Outline:
    """Enough of a stored distribution to draw it."""
    belief = read_distribution(row)
    low, high = rough(belief.quantile([0.002, 0.995]))
    sizes = np.geomspace(low, high, 60)
    # Averaged over a few steps: an expert's density has a step at their median, which means little.
    reach = (high / low) ** (1.5 / len(sizes))
    density = (belief.cdf(sizes * reach) - belief.cdf(sizes / reach)) / (2 * np.log(reach))
    step = rough(density.max()) / 200
    return {
        "sizes": sizes,
        "density": step * np.round(density / step),
        "median": rough(median(row)),
    }


def all_methods(
    axes: Axes,
    *,
    names: Sequence[str],
    figures: FloatArray,
    kinds: Sequence[str],
    widest: Sequence[float],
    agreed: Sequence[float],
    median: float,
) -> None:
    """`figures` holds each row's estimate and interval, and `kinds` its key in `MARKS`."""
    log_scale(axes, [*figures.ravel(), *widest, median], SCALE)
    for ends, label, shade in (
        (widest, "Any expert's range", "#ececec"),
        (agreed, "Every expert's range", "#d2d2d2"),
    ):
        if np.isfinite(ends).all() and (ends is widest or list(ends) != list(widest)):
            axes.axvspan(*ends, color=shade, linewidth=0, label=label)
    if np.isfinite(median):
        axes.axvline(median, color=GREY, linestyle=":", label="Experts' median")
    # A lower bound runs off the right edge.
    is_open = np.isnan(figures[:, :1]) & [False, False, True]
    figures = np.where(is_open, axes.get_xlim()[1], figures)
    for kind, mark in MARKS.items():
        if len(rows := np.flatnonzero(np.equal(kinds, kind))):
            intervals(axes, rows, *figures[rows].T, **mark)
    name_rows(axes, names, width=40)


def prior_and_posterior(axes: Axes, *, posterior: Outline, prior: Outline | None = None) -> None:
    if prior:
        axes.plot(prior["sizes"], prior["density"], "--", color=GREY, label="Prior")
    axes.fill_between(posterior["sizes"], posterior["density"], color=BLUE, alpha=0.2, linewidth=0)
    axes.plot(posterior["sizes"], posterior["density"], color=BLUE, label="Posterior")
    log_scale(axes, np.concatenate([each["sizes"] for each in (prior, posterior) if each]), SCALE)
    axes.set(yticks=[], ylim=(0, None))
    axes.spines["left"].set_visible(False)


def mirrored(axes: Axes, *, years: Mapping[str, Mapping[str, Outline]]) -> None:
    curves = [curve for pair in years.values() for curve in pair.values()]
    tallest = max(curve["density"].max() for curve in curves)
    for position, pair in enumerate(years.values()):
        for kind, curve in pair.items():
            side, colour = (-0.45, "#cccccc") if kind == "prior" else (0.45, BLUE)
            edge = position + side * curve["density"] / tallest
            label = None if position else kind.capitalize()
            axes.fill_betweenx(
                curve["sizes"], position, edge, color=colour, linewidth=0, label=label
            )
    medians = [pair["posterior"]["median"] for pair in years.values()]
    axes.plot(medians, "o-", color=INK, markerfacecolor="white", linewidth=0.8, label="Median")
    axes.set_xticks(range(len(years)), list(years))
    log_scale(axes, np.concatenate([curve["sizes"] for curve in curves]), SCALE, along="y")
