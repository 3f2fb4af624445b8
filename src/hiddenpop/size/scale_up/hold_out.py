"""The check of scale-up on groups whose size is known."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hiddenpop.notes import Notes
from hiddenpop.notes.scale_up import ScaleUpNote
from hiddenpop.size.scale_up.degrees import (
    read_known_groups,
    scaled_degrees,
)
from hiddenpop.size.scale_up.estimators import scale_up
from hiddenpop.weights.sample import WeightedSample

TOLERATED_MISS = 2.0


def hold_out(
    sample: WeightedSample,
    reports: pd.DataFrame,
    sizes: Mapping[str, float],
    *,
    population: float,
    top_code: float | None = None,
    blank_is_zero: bool = False,
    level: float = 0.95,
) -> pd.DataFrame:
    """Estimate each known group as if it were hidden, with degrees from the other groups."""
    known, size = read_known_groups(reports, sizes, population, top_code, blank_is_zero)
    counted, asked = np.nan_to_num(known), ~np.isnan(known) * size
    others = [part.sum(axis=1, keepdims=True) - part for part in (counted, asked)]
    degrees = scaled_degrees(others[0], others[1], population).values
    found = [
        scale_up(sample, group, degree, population=population, level=level)
        for group, degree in zip(known.T, degrees.T, strict=True)
    ]
    figures = {end: [getattr(one, end) for one in found] for end in ("estimate", "lower", "upper")}
    table = pd.DataFrame({"group": list(sizes), "size": size} | figures)
    return table.assign(ratio=table.estimate / size)


def hold_out_doubts(table: pd.DataFrame) -> Notes:
    """A doubt for this survey's scale-up estimates, if it misses a quarter of known groups."""
    beyond_chance = (table.lower > table["size"]) | (table.upper < table["size"])
    missed = beyond_chance & ~table.ratio.between(1 / TOLERATED_MISS, TOLERATED_MISS)
    if missed.mean() < 0.25:
        return ()
    return (ScaleUpNote.MISSES_KNOWN_GROUPS(share=missed.mean()),)
