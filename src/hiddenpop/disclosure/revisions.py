"""Data that a release has already described, but for a few people."""

import numpy as np
import pandas as pd

from hiddenpop.disclosure.indicators import CELL, units
from hiddenpop.disclosure.noise import DESIGN
from hiddenpop.study.settings import DisclosureSettings


def is_revised(
    now: pd.DataFrame, released: pd.DataFrame, column: str, limits: DisclosureSettings
) -> bool:
    """From one sample's noise keys, and those of every sample in a release.

    Names play no part, since a survey or its file may have been renamed.
    """
    own = now[now["column"] == (column if column in set(now["column"]) else DESIGN)]
    is_near = (released["n"] - own["n"].max()).abs() < limits.smallest_count
    return bool(is_near.any() and not released["key"].isin(own["key"]).any())


def exposed_by_revision(
    earlier: pd.DataFrame, now: pd.DataFrame, limits: DisclosureSettings
) -> list[str]:
    """From two exact `indicators` tables: the surveys in which a few people have moved a published
    figure by more than the noise can hide, as one with a great weight or a wild answer does."""
    if earlier.empty or now.empty:
        return []
    old, new = (_lead(table) for table in (earlier, now))
    both = old.merge(new, on=CELL, suffixes=("_old", ""))
    changed = np.fmax(*((both[name] - both[f"{name}_old"]).abs() for name in ("n", "numerator")))
    people = changed.groupby(both["survey"]).transform("max")
    moved = (both["estimate"] - both["estimate_old"]).abs() * both["n"] / both["unit"]
    is_shown = (
        np.minimum(both["n"], both["n_old"]) >= limits.withhold_below - limits.smallest_count - 1
    )
    is_few = (people > 0) & (people < DisclosureSettings().smallest_count)
    hides = limits.smallest_count * (limits.smallest_count > 1)
    return sorted(set(both["survey"][is_few & is_shown & (moved > hides)]))


def _lead(table: pd.DataFrame) -> pd.DataFrame:
    rows = table.reindex(columns=[*dict.fromkeys([*table, "apart"])])
    rows = rows.astype(dict.fromkeys(CELL, "str"))
    rows = rows.assign(unit=units(rows))[rows["default"] & (rows["statistic"] != "quantile")]
    return rows[[*CELL, "n", "numerator", "estimate", "unit"]]
