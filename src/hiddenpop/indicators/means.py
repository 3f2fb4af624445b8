"""Weighted means and shares, with errors by linearisation."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray
from hiddenpop.weights.sample import WeightedSample


@dataclass(frozen=True)
class JointMeans:
    estimate: FloatArray
    covariance: FloatArray
    n: FloatArray


def joint_means(sample: WeightedSample, values: FloatArray) -> JointMeans:
    """The means of n × k values and their joint covariance. NaN leaves a person out of a mean."""
    known = ~np.isnan(values)
    totals = sample.weights @ known
    totals = np.where(totals > 0, totals, np.nan)
    estimate = sample.weights @ np.where(known, values, 0.0) / totals
    influence = np.where(known, (values - estimate) / totals, 0.0)
    return JointMeans(estimate, sample.covariance(influence), known.sum(axis=0))


def critical_value(level: float, degrees_of_freedom: float | FloatArray = np.inf) -> FloatArray:
    """How many standard errors a two-sided interval reaches each way."""
    return special.stdtrit(degrees_of_freedom, (1 + level) / 2)
