"""Variances that allow for dependence along the recruitment tree."""

import numpy as np

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.weights.sample import WeightedSample

REACH = 0.85


def subtree_sums(recruiter: IntArray, values: FloatArray, decay: float | FloatArray) -> FloatArray:
    """Each person's value plus every descendant's, times `decay` for each step down."""
    from scipy import sparse

    n = len(recruiter)
    recruits = np.flatnonzero(recruiter >= 0)
    step = sparse.csr_array((np.ones(len(recruits)), (recruiter[recruits], recruits)), (n, n))
    while step.nnz and np.max(np.abs(decay), initial=0) > 1e-12:
        values = values + decay * (step @ values)
        step, decay = step @ step, decay * decay
    return values


class TreeSample(WeightedSample):
    """Linearised variances in which two people's covariance fades with their distance."""

    def __init__(self, recruiter: IntArray, weights: FloatArray, sampled: FloatArray) -> None:
        self.recruiter, self.weights, self.sampled = recruiter, weights, sampled
        self.degrees_of_freedom = 20.0

    def covariance(self, values: FloatArray) -> FloatArray:
        centred = values - self.weights @ values / self.weights.sum()
        terms = (self.weights * np.sqrt(1 - self.sampled))[:, None] * centred
        fresh = np.where(self.recruiter < 0, 1, np.sqrt(1 - REACH**2))[:, None]
        scores = fresh * subtree_sums(self.recruiter, terms, REACH)
        return scores.T @ scores
