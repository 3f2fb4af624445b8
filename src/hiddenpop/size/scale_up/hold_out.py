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
    """Check scale-up, by estimating each known group as if it were hidden.

    Parameters
    ----------
    sample : WeightedSample
        The survey's design.
    reports, sizes, population, top_code, blank_is_zero
        As for `known_group_degrees`.
    level : float
        The level of the interval, such as 0.95.

    Returns
    -------
    pandas.DataFrame
        group, size, estimate, lower, upper, and ratio, which is the estimate over the size.

    Notes
    -----
    Each is the basic estimate of `scale_up`, with degrees from the other groups.

    References
    ----------
    Killworth, McCarty, Bernard, Shelley and Johnsen (1998), "Estimation of seroprevalence, rape,
    and homelessness in the United States using a social network approach", Evaluation Review 22.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> from hiddenpop import hold_out, probability_sample
    >>> reports = pd.DataFrame({"nurses": [1, 3] * 20, "teachers": [3, 5] * 20})
    >>> sample, sizes = probability_sample(np.ones(40)), {"nurses": 5000, "teachers": 5000}
    >>> hold_out(sample, reports, sizes, population=1e6)["ratio"].round(2).tolist()
    [0.5, 2.0]
    """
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
    """Whether a survey's scale-up estimates are in doubt, going by its known groups.

    Parameters
    ----------
    table : pandas.DataFrame
        From `hold_out`.

    Returns
    -------
    tuple of Note
        One doubt if a quarter of the groups are missed by more than a factor of two and lie
        outside their intervals; otherwise none.

    Examples
    --------
    >>> import pandas as pd
    >>> from hiddenpop import hold_out_doubts
    >>> table = pd.DataFrame({"size": [900], "lower": [2500], "upper": [3000], "ratio": [3.0]})
    >>> [doubt.values["share"] for doubt in hold_out_doubts(table)]
    [1.0]
    """
    beyond_chance = (table.lower > table["size"]) | (table.upper < table["size"])
    missed = beyond_chance & ~table.ratio.between(1 / TOLERATED_MISS, TOLERATED_MISS)
    if missed.mean() < 0.25:
        return ()
    return (ScaleUpNote.MISSES_KNOWN_GROUPS(share=float(missed.mean())),)
