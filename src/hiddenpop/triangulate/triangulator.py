"""The model of the Triangulator tool, for teams whose figures must match it."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.indicators.means import critical_value
from hiddenpop.size.evidence import Evidence
from hiddenpop.triangulate.experts import SMALLEST_SCALE, T_75, Expert, average_median
from hiddenpop.triangulate.pooling import log_sum, midpoints

LARGEST_TAU = 50.0


def has_interval(evidence: Evidence) -> bool:
    lower, upper = evidence.sampling_interval
    return evidence.estimate > 0 and 0 < lower < upper


class TriangulatorModel:
    """Independent normal estimates of log N, each with variance τ² + (SE / confidence)².

    SE comes from the interval's width in log N. τ is half-Cauchy, with a scale of 0.01 times the
    SD of the log estimates, so the model allows for bias only when estimates plainly clash.
    """

    def __init__(self, evidence: Sequence[Evidence], grid: FloatArray, level: float) -> None:
        self.grid = grid
        self.centres = np.log([each.estimate for each in evidence])
        widths = np.log([upper / lower for lower, upper in (e.sampling_interval for e in evidence)])
        self.errors = widths / (2 * critical_value(level))

    def log_likelihood(self, weights: FloatArray) -> FloatArray:
        used = weights > 0
        centres, variances = self.centres[used], self.errors[used] ** 2 / weights[used]
        between = centres.var(ddof=1) if len(centres) > 1 else max(centres[0], 1)
        scale = 0.01 * math.sqrt(between + 1e-6)
        taus, log_widths = midpoints(min(scale, *np.sqrt(variances)), LARGEST_TAU, 0.25)
        totals = variances + taus[:, None] ** 2
        log_chances = log_widths - np.log1p((taus / scale) ** 2) - np.log(totals).sum(axis=1) / 2
        return log_sum(log_chances[:, None] - (0.5 / totals) @ (centres[:, None] - self.grid) ** 2)

    def log_prior(self, experts: Sequence[Expert], *, checked: bool) -> FloatArray:
        """Normal in log N, from the experts' average median and 75th percentile, checked or not."""
        if not experts:
            return np.zeros_like(self.grid)
        median = average_median(experts)
        q75 = fmean(each.q75 or each.median * math.exp(T_75 * each.scales[1]) for each in experts)
        sd = max(math.log(q75 / median) / float(critical_value(0.5)), SMALLEST_SCALE)
        return -0.5 * ((self.grid - math.log(median)) / sd) ** 2
