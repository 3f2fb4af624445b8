"""Wisdom of the crowd: respondents' own guesses at the population's size."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hiddenpop.errors import EVERYONE, check_level
from hiddenpop.indicators.means import critical_value
from hiddenpop.notes.crowd import CrowdNote
from hiddenpop.size.evidence import Evidence, Likelihood

SMALLEST_SE = 0.01
SKEWED = 3.0
"""A mean this many times the median rests on a few guesses."""


def crowd_evidence(guesses: ArrayLike, *, level: float = 0.95, fewest: int = 25) -> list[Evidence]:
    """Wisdom of the crowd: the mean and the median of respondents' guesses at the size.

    Parameters
    ----------
    guesses : array_like
        Those that are missing, below 1 or above everyone alive are left out.
    level : float
        The level of the interval, such as 0.95.
    fewest : int
        With fewer guesses there is no estimate.

    Returns
    -------
    list of Evidence
        The mean, then the median. Neither has weight in the consensus by default.

    Notes
    -----
    Intervals are symmetric in log N, with the standard errors sd / (mean √n) and
    √(π/2) sd(log) / √n. Ranked guesses would give the median a distribution-free interval, but
    each of its ends would be one person's answer.

    References
    ----------
    "Population Size Estimations Among Hidden Populations Using Respondent-Driven Sampling
    Surveys: Case Studies From Armenia".

    Examples
    --------
    >>> from hiddenpop import crowd_evidence
    >>> [round(each.estimate) for each in crowd_evidence([500, 1000, 3000] * 10)]
    [1500, 1000]
    """
    check_level(level)
    guesses = np.ravel(np.asarray(guesses, dtype=float))
    row = Evidence(method="crowd", source="crowd", counts=False, seen=len(guesses))
    guesses = np.sort(guesses[(guesses >= 1) & (guesses <= EVERYONE)])
    n = len(guesses)
    if n < max(fewest, 2):
        notes = (CrowdNote.TOO_FEW(),)
        return [replace(row, label=label, notes=notes) for label in ("mean", "median")]

    def summarised(label: str, estimate: float, sd: float) -> Evidence:
        se = max(sd / math.sqrt(n), SMALLEST_SE)
        reach = math.exp(critical_value(level, n - 1) * se)
        return replace(
            row,
            label=label,
            likelihood=Likelihood.normal(math.log(estimate), se),
            estimate=estimate,
            lower=estimate / reach,
            upper=estimate * reach,
            notes=(CrowdNote.AGREEMENT_ONLY(),),
        )

    average, middle = float(guesses.mean()), float(np.median(guesses))
    mean = summarised("mean", average, (guesses / average).std(ddof=1))
    median = summarised("median", middle, math.sqrt(math.pi / 2) * np.log(guesses).std(ddof=1))
    if average > SKEWED * middle:
        mean = replace(mean, doubts=(CrowdNote.SKEWED(),))
    return [mean, median]
