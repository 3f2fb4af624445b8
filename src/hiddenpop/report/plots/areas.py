"""Figures that set areas, or rounds, side by side."""

from collections.abc import Sequence

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.report.plots.style import (
    BLUE,
    GREY,
    VERMILION,
    Axes,
    intervals,
    name_rows,
    percent_scale,
)


def shares_by_area(
    axes: Axes, *, names: Sequence[str], direct: FloatArray, modelled: FloatArray
) -> None:
    """`direct` and `modelled` hold a row an area: the share of adults and its interval."""
    rows, surveyed = np.arange(len(names)), ~np.isnan(direct[:, 0])
    own = {"color": GREY, "marker": "s", "label": "Direct"}
    intervals(axes, rows[surveyed] - 0.17, *direct[surveyed].T, **own)
    intervals(axes, rows[surveyed] + 0.17, *modelled[surveyed].T, color=BLUE, label="Shrunken")
    if not surveyed.all():
        predicted = {"color": VERMILION, "markerfacecolor": "white", "label": "Predicted"}
        intervals(axes, rows[~surveyed], *modelled[~surveyed].T, **predicted)
    axes.set_xlim(left=0)
    percent_scale(axes, "Share of adults", along="x")
    name_rows(axes, names)


def changes(axes: Axes, *, names: Sequence[str], points: FloatArray) -> None:
    """`points` holds a row a share: its change and that change's interval."""
    axes.axvline(0, color=GREY, linestyle=":")
    intervals(axes, np.arange(len(names)), *(100 * points).T)
    axes.set_xlabel("Change, in percentage points")
    name_rows(axes, names)
