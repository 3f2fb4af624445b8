"""Differences between groups and between rounds.

Intervals are built from each estimate's own limits (the method of variance estimates recovery).
For means that is the usual interval; for shares it keeps their skew, and copes with 0 and 1.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import check_level
from hiddenpop.indicators.answers import Grouping, read_answers, read_groupings
from hiddenpop.indicators.means import domain_means, joint_means, ratio
from hiddenpop.indicators.rows import KEYS, describe_means, label_rows, lead_rows
from hiddenpop.weights.sample import WeightedSample

NUMBERS = ["n", "numerator", "estimate", "se", "lower", "upper"]

Estimates = Mapping[str, np.ndarray]


def compare_groups(
    sample: WeightedSample, respondents: pd.DataFrame, *, level: float = 0.95
) -> pd.DataFrame:
    """Each share and mean in `group` less that in `versus`, for every pair in each grouping."""
    check_level(level)
    answers = read_answers(respondents)
    parts = []
    for grouping in read_groupings(respondents):
        count = len(grouping.groups)
        numbers = describe_means(
            domain_means(sample, answers.values, grouping.codes, count),
            answers.is_share,
            level=level,
            degrees_of_freedom=grouping.freedom(sample),
        )
        versus, group = np.triu_indices(count, 1)
        inside = np.where(grouping.codes[:, None] == np.arange(count), 1.0, np.nan)
        covariance = np.zeros((len(group), len(answers.labels)))
        for at, values in enumerate(answers.values.T if count > 1 else []):
            joint = joint_means(sample, values[:, None] * inside)
            covariance[:, at] = joint.covariance[group, versus]
        first, second = ({name: numbers[name][at] for name in NUMBERS} for at in (group, versus))
        correlation = np.nan_to_num(ratio(covariance, first["se"] * second["se"])).clip(-1, 1)
        names = np.array(grouping.groups, dtype=object)
        pairs = Grouping(grouping.by, list(names[group]), grouping.codes)
        rows = label_rows(answers.labels, pairs, differences(first, second, correlation))
        others = pd.array(np.repeat(names[versus], len(answers.labels)), dtype="str")
        rows.insert(rows.columns.get_loc("group") + 1, "versus", others)
        parts.append(rows)
    return pd.concat(parts, ignore_index=True)


def compare_rounds(later: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """The later round's lead estimates less the earlier's, for the rows that both tables have.

    The rounds are taken as independent, and the interval has the level of the tables' own.
    """
    both = lead_rows(later).merge(lead_rows(earlier), on=KEYS, suffixes=("", "_versus"))
    first, second = (
        {name: both[name + suffix].to_numpy() for name in NUMBERS} for suffix in ("", "_versus")
    )
    return both[KEYS].assign(**differences(first, second, np.zeros(len(both))))


def differences(first: Estimates, second: Estimates, correlation: FloatArray) -> Estimates:
    def join(one: FloatArray, other: FloatArray) -> FloatArray:
        return np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0))

    one, other = first["estimate"], second["estimate"]
    lower = one - other - join(one - first["lower"], second["upper"] - other)
    upper = one - other + join(first["upper"] - one, other - second["lower"])
    return {
        "n": first["n"],
        "n_versus": second["n"],
        "numerator": first["numerator"],
        "numerator_versus": second["numerator"],
        "difference": one - other,
        "se": join(first["se"], second["se"]),
        "lower": lower,
        "upper": upper,
        "differs": (lower > 0) | (upper < 0),
        "note": np.where(np.isnan(lower), "Too few people answered to compare these.", ""),
    }
