"""Figures of capture-recapture."""

import numpy as np
import pandas as pd

from hiddenpop.report.plots.style import BLUE, GREY, INK, Axes, intervals, log_scale, name_rows
from hiddenpop.steps.triangulate.plots import SCALE

MARKS: dict[str, dict[str, str]] = {
    "estimate": {"label": "The estimate", "color": INK, "marker": "D"},
    "averaged": {"label": "Weighs in the average", "color": BLUE},
    "other": {"label": "For comparison", "color": GREY, "markerfacecolor": "white"},
}


def across_models(axes: Axes, *, models: pd.DataFrame) -> None:
    figures = models[["estimate", "lower", "upper"]].to_numpy(dtype=float, copy=True)
    log_scale(axes, figures, SCALE)
    # An interval with no upper end runs off the right edge.
    figures[np.isnan(figures[:, 2]), 2] = axes.get_xlim()[1]
    axes.axvline(figures[0, 0], color=GREY, linestyle=":", linewidth=0.8)
    for role, mark in MARKS.items():
        if len(rows := np.flatnonzero(models["role"] == role)):
            intervals(axes, rows, *figures[rows].T, **mark)
    name_rows(axes, models["label"].tolist(), width=50)
