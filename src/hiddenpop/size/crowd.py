"""Wisdom of the crowd: respondents' own guesses at the population's size."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hiddenpop.errors import EVERYONE, check_level
from hiddenpop.indicators.means import critical_value
from hiddenpop.size.evidence import Evidence, Likelihood

SMALLEST_SPREAD = 0.01
LOPSIDED = 3.0
"""A mean this many times the median rests on a few guesses."""


def crowd_evidence(guesses: ArrayLike, *, level: float = 0.95, fewest: int = 25) -> list[Evidence]:
    """The mean and the median guess, which have no weight in the consensus by default.

    Guesses that are missing, below 1 or above everyone alive are left out.

    Intervals are symmetric in log N, with the standard errors sd / (mean √n) and
    √(π/2) sd(log) / √n. Ranked guesses would give the median a distribution-free interval, but
    each of its ends would be one person's answer.
    """
    check_level(level)
    guesses = np.ravel(np.asarray(guesses, dtype=float))
    row = Evidence(method="crowd", source="crowd", counts=False, seen=len(guesses))
    guesses = np.sort(guesses[(guesses >= 1) & (guesses <= EVERYONE)])
    n = len(guesses)
    if n < max(fewest, 2):
        note = "Too few respondents gave a guess for it to be shown."
        return [replace(row, label=label, note=note) for label in ("mean", "median")]

    def summarised(label: str, estimate: float, deviation: float) -> Evidence:
        spread = max(deviation / math.sqrt(n), SMALLEST_SPREAD)
        reach = math.exp(critical_value(level, n - 1) * spread)
        return replace(
            row,
            label=label,
            likelihood=Likelihood.normal(math.log(estimate), spread),
            estimate=estimate,
            lower=estimate / reach,
            upper=estimate * reach,
            note="The interval shows how well the guesses agree, not whether they are right.",
        )

    average, middle = float(guesses.mean()), float(np.median(guesses))
    mean = summarised("mean", average, (guesses / average).std(ddof=1))
    median = summarised("median", middle, math.sqrt(math.pi / 2) * np.log(guesses).std(ddof=1))
    if average > LOPSIDED * middle:
        mean = replace(mean, doubts=("The largest guesses drive the mean. Prefer the median.",))
    return [mean, median]
