"""The weighted sample: all that shares, multipliers and regressions need to know of a design."""

from abc import ABC, abstractmethod

import numpy as np

from hiddenpop.arrays import FloatArray, IntArray


class WeightedSample(ABC):
    """One weight a respondent, and the joint covariance of any weighted totals."""

    weights: FloatArray
    degrees_of_freedom: float

    @abstractmethod
    def covariance(self, values: FloatArray) -> FloatArray:
        """The k × k covariance of the totals `weights @ values`, for n × k values without gaps."""

    def domain_variances(self, values: FloatArray, domains: IntArray, count: int) -> FloatArray:
        """The count × k variances of each column's total within each domain (-1 is in none)."""
        inside = (domains[:, None] == domain for domain in range(count))
        return np.array([np.diag(self.covariance(values * rows)) for rows in inside])
