"""Plain rounding, the simplest gate that prints no exact count, for comparison."""

import numpy as np
import pandas as pd

from benchmarks.disclosure.reader import SIZES, Tables

LEAST_SHOWN, LEAST_NAMED = 25, 10


def plainly_rounded(tables: Tables) -> Tables:
    """Counts to five and shares to a whole percent, with over 95% and under 5% at the ends."""
    rows = tables["indicators"]
    for keys, count in (["by", "group"], "n"), (["indicator", "category"], "numerator"):
        rows = rows[~(rows.groupby(["survey", *keys])[count].transform("max") < LEAST_NAMED)]
    bound = np.select([rows["estimate"] > 0.95, rows["estimate"] < 0.05], ["over", "under"], "")
    figures = rows[["estimate", "lower", "upper"]].round(2)
    figures = figures.assign(
        estimate=figures["estimate"].clip(0.05, 0.95),
        bound=bound,
        n=_to_five(rows["n"]),
        numerator=_to_five(rows["numerator"]).where(bound == ""),
    )
    labels = rows[["survey", "indicator", "category", "by", "group", "among"]]
    return {"indicators": labels.join(figures[rows["n"] >= LEAST_SHOWN])} | {
        name: tables[name][["survey"]].assign(n=_to_five(tables[name]["n"]))
        for name in SIZES
        if name in tables
    }


def _to_five(counts: pd.Series) -> pd.Series:
    return 5 * (counts / 5).round()
