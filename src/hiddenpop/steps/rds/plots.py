"""Figures of an RDS survey's checks. Each survey has a set, so they keep to few artists."""

from collections.abc import Mapping, Sequence

import numpy as np

from hiddenpop.report.plots.style import (
    BLUE,
    GREY,
    PALE,
    VERMILION,
    Axes,
    name_rows,
    percent_scale,
    series_styles,
    short,
)

Values = Sequence[float]
NAME_WIDTH = 17
PALE_BLUE = "#A6CEE3"


def _estimate_scale(axes: Axes, label: str, along: str, *, percent: bool) -> None:
    if percent:
        percent_scale(axes, label, along=along)
    else:
        axes.set(**{f"{along}label": label})
    axes.locator_params(axis=along, nbins=4)


def convergence(axes: Axes, *, curves: Sequence[tuple[str, Values, Values]], percent: bool) -> None:
    for (name, n, estimate), style in zip(curves, series_styles(), strict=False):
        axes.plot(n, estimate, label=short(name, 20), linewidth=1, **style)
    _estimate_scale(axes, "Estimate so far", "y", percent=percent)
    axes.set(xlabel="People who had answered", xlim=(0, None))
    axes.locator_params(axis="x", nbins=3)


def bottlenecks(
    axes: Axes,
    *,
    names: Sequence[str],
    overall: Values,
    chains: Sequence[tuple[int, float, int]],
    percent: bool,
) -> None:
    """`chains` holds a row, an estimate and a number of people."""
    rows, estimates, people = np.array(chains).T
    area = 12 + 70 * people / people.max()
    axes.scatter(estimates, rows, area, facecolors="none", edgecolors=BLUE, linewidths=0.9)
    axes.plot(overall, range(len(names)), "|", color=VERMILION, markersize=13, markeredgewidth=1.5)
    name_rows(axes, names, width=NAME_WIDTH)
    _estimate_scale(axes, "Each chain (○) and all (|)", "x", percent=percent)
    axes.margins(x=0.08)


def against_reference(
    axes: Axes,
    *,
    names: Sequence[str],
    values: Values,
    label: str,
    neutral: float,
    ticks: Values,
) -> None:
    """A stalk for each row, from the value that would mean no effect."""
    rows = np.arange(len(names))
    stalks = np.column_stack([np.full(len(rows), neutral), values, np.full(len(rows), np.nan)])
    axes.plot(
        [neutral, neutral, np.nan, *stalks.ravel()],
        [-1, len(rows), np.nan, *rows.repeat(3)],
        color=GREY,
        linewidth=0.7,
    )
    axes.plot(values, rows, "o", color=BLUE)
    name_rows(axes, names, width=NAME_WIDTH)
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set(xlabel=label, xlim=(min(0, *values) - 0.06 * ticks[-1], 1.04 * ticks[-1]))


def sensitivity(
    axes: Axes,
    *,
    names: Sequence[str],
    changes: Mapping[str, Sequence[tuple[int, float]]],
    label: str,
) -> None:
    """`changes` holds, for each kind of rerun, its rows and their changes."""
    axes.axvline(0, color=GREY, linewidth=0.7)
    for shift, kind, style in zip((-0.24, 0, 0.24), changes, series_styles(), strict=False):
        if changes[kind]:
            rows, values = np.array(changes[kind]).T
            axes.plot(values, rows + shift, label=kind, **style | {"linestyle": "none"})
    name_rows(axes, names, width=NAME_WIDTH)
    axes.set_xlabel(label)
    axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])


def recruitment(axes: Axes, *, bars: Mapping[str, Sequence[tuple[str, int]]]) -> None:
    """The sample as one bar for each way of dividing it. Parts are named where there is room."""
    for row, parts in enumerate(bars.values()):
        ends = np.cumsum([0, *(people for _, people in parts)])
        spans = list(zip(ends[:-1], np.diff(ends), strict=True))
        axes.broken_barh(spans, (row - 0.35, 0.7), facecolors=[PALE, PALE_BLUE], edgecolor="white")
        for (name, people), start in zip(parts, ends, strict=False):
            if people / ends[-1] > 0.028 * len(name):
                axes.text(start + people / 2, row, name, ha="center", va="center", fontsize=6.5)
    name_rows(axes, list(bars))
    axes.set(xlabel="People", xlim=(0, ends[-1]))
    axes.locator_params(axis="x", nbins=3)


def heaping(axes: Axes, *, shares: Mapping[str, float]) -> None:
    axes.hlines(range(len(shares)), 0, list(shares.values()), color=BLUE, linewidth=6)
    axes.axvline(0.2, color=VERMILION, linestyle="--", linewidth=1)
    name_rows(axes, list(shares))
    axes.set(xlabel="Multiples of 5 (dashes: chance)", xlim=(0, 1), ylabel="Network size")
    axes.set_xticks([0, 0.2, 0.6, 1], ["0%", "20%", "60%", "100%"])


def network_fit(axes: Axes, *, lower: Values, reported: Values, predicted: Values) -> None:
    edges = np.arange(len(lower) + 1)
    axes.stairs(reported, edges, fill=True, color=PALE_BLUE)
    axes.plot(edges[:-1] + 0.5, predicted, "o-", color=VERMILION, markersize=2.5, linewidth=1)
    step = -(-len(lower) // 5)
    axes.set_xticks(edges[:-1:step], [f"{size:,.0f}" for size in lower[::step]])
    axes.set(xlabel="Network size, in unequal bins", xlim=(0, len(lower)))
    _estimate_scale(axes, "People", "y", percent=True)
