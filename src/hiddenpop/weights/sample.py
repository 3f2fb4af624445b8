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

    def mean_variances(
        self, values: FloatArray, domains: IntArray, count: int
    ) -> FloatArray | None:
        """The count × k variances of domain means, or None if they are to be linearised."""
        return None

    def domain_degrees_of_freedom(self, domains: IntArray, count: int) -> FloatArray:
        """Each domain's own, which are fewer where it lies in few of a design's clusters."""
        return np.full(count, self.degrees_of_freedom)
