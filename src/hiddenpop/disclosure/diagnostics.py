"""An RDS survey's checks and the data of their figures."""

import numpy as np
import pandas as pd

from hiddenpop.disclosure.derived import shown_cells
from hiddenpop.disclosure.noise import uniform
from hiddenpop.disclosure.rounding import percents, to_error
from hiddenpop.disclosure.rules import Gate

SERIES = ["survey", "indicator", "category"]
ASKED_OF_ALL = 0.9
MEASURE_STEP = 0.05


def _with_cells(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """The rows about published estimates, each with its whole survey's protected cell."""
    cells = shown_cells(gate)
    cells = cells[cells["by"].isna() & (cells["statistic"] != "quantile")]
    cells = cells.set_index(SERIES)[["n", "estimate", "se", "lower", "upper", "unit", "solid"]]
    return table.astype(dict.fromkeys(SERIES, "str")).merge(
        cells.add_prefix("whole_").reset_index()
    )


def _solid(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    rows = _with_cells(table, gate)
    return rows[rows["whole_solid"] & ~gate.noise.too_few(rows["survey"], rows["n"])]


def _moved(rows: pd.DataFrame, gate: Gate, column: str) -> pd.Series:
    people = gate.draw(column, rows, column, "n")
    return rows[column] + people * rows["whole_unit"] / rows["n"]


def _rounded(rows: pd.DataFrame, values: pd.Series) -> np.ndarray:
    shares = percents(values.clip(0, 1), rows["n"])
    return np.where(rows["statistic"] == "share", shares, to_error(values, rows["whole_se"] / 2))


def verdicts(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """Whether a check could be made turns on small counts, such as the seeds who have HIV.

    So where an answer is rare, or a question was put only to some, only failures are told.
    """
    rows = _with_cells(table.reset_index(), gate).set_index("index")
    enrolled = rows["survey"].map(gate.exact["surveys"].set_index("survey")["n"])
    is_common = rows["whole_n"] >= ASKED_OF_ALL * gate.noise.counts(rows["survey"], enrolled)
    failed = ~rows["passed"].fillna(True).astype(bool)
    told = rows.index[failed | (rows["whole_solid"] & is_common)]
    general = table["indicator"].isna() & ~gate.noise.too_few(table["survey"], table["n"])
    return table[general | table.index.isin(told)]


def running_estimates(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """Each point has its own noise, and the last is the published estimate."""
    rows = _solid(table, gate)
    series = rows.groupby(SERIES, dropna=False)["n"]
    ahead = series.transform("max") - rows["n"]
    # Blocks close at a set size, so the last but one point would tell how many have come since.
    is_clear = (
        gate.noise.noisy(rows["survey"], ahead)
        >= gate.noise.limits.withhold_below + gate.noise.bound
    )
    rows, is_last = rows[is_clear | (ahead == 0)], ahead == 0
    estimate = _moved(rows, gate, "estimate")
    figures = {
        "estimate": np.where(is_last[rows.index], rows["whole_estimate"], _rounded(rows, estimate))
    }
    if "lower" in rows:
        # The exact widths would give the exact shares back, so they are scaled from today's.
        scale = np.sqrt(rows["whole_n"] / gate.noise.counts(rows["survey"], rows["answers"]))
        ahead_only = (rows["upper"] - rows["lower"]) / (rows["upper"] - rows["lower"]).where(
            is_last[rows.index] & (rows["more"] == 0)
        ).groupby([rows[c] for c in SERIES], dropna=False).transform("max")
        scale = scale.where(rows["more"] == 0, ahead_only)
        for end in ("lower", "upper"):
            reach = scale * (rows[f"whole_{end}"] - rows["whole_estimate"])
            figures[end] = _rounded(rows, figures["estimate"] + reach)
    return rows.assign(**figures)


def chain_estimates(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    rows = _solid(table, gate)
    return rows.assign(estimate=_rounded(rows, _moved(rows, gate, "estimate")))


def reruns(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """A rerun that sets some people aside, or weights them anew, tells of their answers."""
    rows = _solid(table, gate)
    rows = rows[~gate.noise.is_small(rows["survey"], rows["n_affected"])]
    change = _moved(rows, gate, "change").where(rows["check"] != "population_size", rows["change"])
    return rows.assign(change=to_error(change, rows["whole_se"] / 2))


def measures(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """Correlations and ratios, which one person moves by about one over the rarer answers."""
    rows = _solid(table, gate)
    rarer = np.minimum(rows["numerator"], rows["n"] - rows["numerator"]).fillna(rows["n"])
    [name] = rows.columns.intersection(["correlation", "ratio"])
    moved = rows[name] + gate.draw(name, rows, name) / rarer.clip(lower=gate.noise.plenty)
    return rows.assign(**{name: (moved / MEASURE_STEP).round() / round(1 / MEASURE_STEP)})


def mean_sizes(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """Mean network sizes, which are about as spread as they are large."""
    factor = np.exp(gate.draw("mean", table, "mean", "n") / table["n"].clip(lower=1))
    means = table.columns.intersection(["mean", "geometric_mean"])
    return table.assign(**{name: table[name] * factor for name in means})


def trees(table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """Each tree with its published number of people, in an order that no answer decides."""
    parts = []
    for survey, tree in table.groupby("survey", sort=False):
        [people] = gate.noise.counts([survey], [len(tree)])
        [secret] = uniform("tree", gate.noise.keys([survey]))
        rng = np.random.default_rng(int(secret * 2**52))
        recruiter, wave = _resized(
            tree["recruiter"].to_numpy(), tree["wave"].to_numpy(), int(people), rng
        )
        parts.append(pd.DataFrame({"survey": survey, "recruiter": recruiter, "wave": wave}))
    return pd.concat(parts)


def _resized(
    recruiter: np.ndarray, wave: np.ndarray, people: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A few people at the ends of chains are left out, or drawn twice."""
    ends = np.setdiff1d(np.flatnonzero(recruiter >= 0), recruiter)
    ends = rng.permutation(ends if len(ends) else np.arange(len(wave)))
    kept = np.setdiff1d(np.arange(len(wave)), ends[: max(len(wave) - people, 0)])
    kept = rng.permutation(np.append(kept, np.resize(ends, max(people - len(wave), 0))))
    position = np.full(len(wave) + 1, -1)
    position[kept] = np.arange(len(kept))
    return position[recruiter[kept]], wave[kept]
