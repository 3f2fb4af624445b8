"""Checks of one survey against SS-PSE's assumptions that need no prior."""

import math

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray
from hiddenpop.notes import Notes
from hiddenpop.notes.sspse import SspseNote
from hiddenpop.size.sspse.models import heaped_edges
from hiddenpop.size.sspse.sample import Sample

FEWEST_IN_BIN = 5
RISING_SCORE = 1.96
# The share of answers that the model may put in the wrong bin, beyond what chance explains.
MISFIT = 0.2
# How many times the median answer one answer may be before it sways the plain model.
OUTLYING = 50


def find_doubts(sample: Sample, predicted: pd.DataFrame, *, visibility: bool) -> Notes:
    doubts = []
    if trend_score(sample) > RISING_SCORE:
        doubts.append(SspseNote.SIZES_ROSE())
    if not visibility and _inexact(sample.answers):
        doubts.append(SspseNote.INEXACT())
    misplaced = (predicted.observed - predicted.expected).abs().sum() / 2
    if misplaced > MISFIT * len(sample.answers) + math.sqrt(len(sample.answers)):
        doubts.append(SspseNote.MISFIT())
    if sample.reported.mean() < 0.5:
        doubts.append(SspseNote.MOSTLY_MISSING())
    return tuple(doubts)


def _inexact(answers: FloatArray) -> bool:
    """Exact answers are multiples of five about one time in five."""
    large = answers[answers >= 8]
    heaped = np.sum(large % 5 == 0) > 0.3 * len(large) + math.sqrt(len(large))
    return bool(heaped or answers[-1] > OUTLYING * np.median(answers))


def trend_score(sample: Sample) -> float:
    """Spearman's correlation of reports with enrolment, in standard errors from zero."""
    answers = pd.DataFrame({"report": sample.reports, "rank": sample.rank}).dropna()
    return float(answers.corr("spearman").iloc[0, 1] * math.sqrt(len(answers) - 1))


def predicted_reports(answers: FloatArray, edges: FloatArray, chances: FloatArray) -> pd.DataFrame:
    """Observed against expected counts, in bins wide enough to hold no small count.

    `chances` is the expected share in each of the model's classes. `lower` and `upper` are the
    smallest and largest whole answers in a bin; the last bin is open-ended.
    """
    cuts, below = [0.5], 0
    for edge in heaped_edges(answers[-1]):
        count = int(np.searchsorted(answers, edge, side="right"))
        if min(count - below, len(answers) - count) >= FEWEST_IN_BIN:
            cuts.append(edge)
            below = count
    bounds = np.append(cuts, np.inf)
    cumulative = np.interp(bounds, edges, np.append(0, np.cumsum(chances)))
    return pd.DataFrame(
        {
            "lower": np.floor(bounds[:-1]) + 1,
            "upper": np.floor(bounds[1:]),
            "observed": np.diff(np.searchsorted(answers, bounds, side="right")),
            "expected": len(answers) * np.diff(cumulative),
        }
    )
