"""Figures of network scale-up."""

import pandas as pd

from hiddenpop.report.plots.style import GREY, Axes, intervals, log_scale, name_rows


def hold_out(axes: Axes, *, ratios: pd.DataFrame, tolerated: float) -> None:
    """`ratios` has each `group`'s estimate and interval, over its true size."""
    figures = ratios[["estimate", "lower", "upper"]].to_numpy(dtype=float)
    band = [1 / tolerated, tolerated]
    log_scale(axes, [*figures.ravel(), *band], "Estimate over true size (log scale)")
    axes.axvspan(*band, color="#ececec", linewidth=0, label=f"Within a factor of {tolerated:g}")
    axes.axvline(1, color=GREY, linestyle=":", label="Exactly right")
    intervals(axes, range(len(figures)), *figures.T)
    name_rows(axes, ratios["group"].tolist(), width=40)
