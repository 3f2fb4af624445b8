"""Figures of precision against sample size, planned and achieved."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hiddenpop.report.plots.style import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    Axes,
    log_scale,
    percent_scale,
    series_styles,
)


def precision_curves(
    axes: Axes, *, designs: pd.DataFrame, today: float, goal: float | None
) -> None:
    """`designs` has the columns kind, people, ratio and log_width_error."""
    reach = np.exp(2 * designs["log_width_error"])
    designs = designs.assign(low=designs["ratio"] / reach, high=designs["ratio"] * reach)
    kinds = designs.sort_values("people", kind="stable").groupby("kind")
    for (kind, rows), style in zip(kinds, series_styles(), strict=False):
        axes.plot(rows["people"], rows["ratio"], label=kind, **style)
        axes.vlines(rows["people"], rows["low"], rows["high"], color=style["color"], linewidth=0.6)
    axes.axhline(today, color=GREY, linewidth=0.8, label="With no new study")
    if goal:
        axes.axhline(goal, color=INK, linestyle=":", linewidth=0.8, label="Goal")
    spanned = [*designs["low"], *designs["high"], today, goal or today]
    log_scale(axes, spanned, "Upper end ÷ lower end", along="y")
    _people_scale(axes, "People surveyed or captured")


def share_margins(axes: Axes, *, samples: Sequence[int], margins: dict[str, list[float]]) -> None:
    for (label, curve), style in zip(margins.items(), series_styles(), strict=False):
        axes.plot(samples, curve, label=label, **style | {"marker": None})
    axes.set_ylim(0, None)
    percent_scale(axes, "Margin (±)")
    _people_scale(axes, "Respondents")


def enrolment(axes: Axes, *, points: pd.DataFrame, scale: str, label: str) -> None:
    """`points` has the columns people, more, estimate, lower and upper."""
    past, ahead = points[points["more"] == 0], points[points["more"] > 0]
    axes.fill_between(past["people"], past["lower"], past["upper"], color=BLUE, alpha=0.2, lw=0)
    axes.plot(past["people"], past["estimate"], "o-", color=BLUE, markersize=2.5, label="So far")
    if len(ahead):
        axes.vlines(ahead["people"], ahead["lower"], ahead["upper"], color=VERMILION)
        style = {"color": VERMILION, "markerfacecolor": "white", "label": "Forecast"}
        axes.plot(ahead["people"], ahead["estimate"], "s", **style)
    if scale == "size":
        log_scale(axes, points[["lower", "upper"]].to_numpy(float), "People (log scale)", along="y")
    elif scale == "share":
        percent_scale(axes, "")
    else:
        axes.locator_params(axis="y", nbins=4)
    _people_scale(axes, label)


def _people_scale(axes: Axes, label: str) -> None:
    axes.set(xlabel=label, xlim=(0, None))
    axes.xaxis.set_major_formatter("{x:,.0f}")
