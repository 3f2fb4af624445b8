"""A sample whose weights were adjusted with the help of its own data."""

from dataclasses import dataclass, replace

import numpy as np

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.notes import Notes
from hiddenpop.weights.columns import sum_by
from hiddenpop.weights.sample import WeightedSample


@dataclass(frozen=True)
class ReweightedSample(WeightedSample):
    """Weights `factors` times the base's, where the factors solve equations in covariates x.

    To first order, a total of y varies as the base's total of factor · y - lever · x'B, where
    B = inverse · Σ fit_weight · x y. Row i has the covariates `matrix[cells[i]]`. Calibration,
    nonresponse models and scaling to a known size differ only in these arrays.
    """

    weights: FloatArray
    degrees_of_freedom: float
    base: WeightedSample
    factors: FloatArray
    matrix: FloatArray
    cells: IntArray
    levers: FloatArray
    fit_weights: FloatArray
    inverse: FloatArray
    notes: Notes = ()
    lone_strata: tuple[str, ...] = ()

    @property
    def sampling(self) -> WeightedSample:
        base = self.base.sampling
        return self if base is self.base else replace(self, base=base)

    @property
    def clusters(self) -> tuple[IntArray, IntArray] | None:
        return self.base.clusters

    def slopes(self, values: FloatArray) -> FloatArray:
        """B. After calibration, the p × k change in the values' totals with each known total."""
        return self._regress(values * self.fit_weights[:, None])

    def covariance(self, values: FloatArray) -> FloatArray:
        return self.base.covariance(self._residuals(values))

    def covariance_by_row(self, values: FloatArray) -> FloatArray | None:
        by_row = self.base.covariance_by_row(self._residuals(values))
        if by_row is None:
            return None
        fitted = (self.matrix @ self._regress(by_row * self.levers[:, None]))[self.cells]
        return by_row * self.factors[:, None] - fitted * self.fit_weights[:, None]

    def domain_variances(self, values: FloatArray, domains: IntArray, count: int) -> FloatArray:
        """Var(y - x'B) = Var(y) - 2 B' Cov(x, y) + B' Var(x) B: a pass a term, not a domain."""
        width = self.matrix.shape[1]
        if count <= width:
            return super().domain_variances(values, domains, count)
        products, cross = np.empty((2, width, count, values.shape[1]))
        among = np.empty((width, width))
        values, slots = np.asfortranarray(values), domains + 1
        for term in range(width):
            column = self.matrix[self.cells, term][:, None]
            by_row = self.base.covariance_by_row(column * self.levers[:, None])
            if by_row is None:
                return super().domain_variances(values, domains, count)
            among[term] = self._totals(by_row * self.levers[:, None])[:, 0]
            cross[term] = sum_by(slots, values * (by_row * self.factors[:, None]), count + 1)[1:]
            fitted = values * (column * self.fit_weights[:, None])
            products[term] = sum_by(slots, fitted, count + 1)[1:]
        slopes = np.tensordot(self.inverse, products, 1)
        change = (slopes * (np.tensordot(among, slopes, 1) - 2 * cross)).sum(axis=0)
        plain = self.base.domain_variances(values * self.factors[:, None], domains, count)
        return np.maximum(plain + change, 0)

    def domain_degrees_of_freedom(self, domains: IntArray, count: int) -> FloatArray:
        return self.base.domain_degrees_of_freedom(domains, count)

    def _totals(self, weighted: FloatArray) -> FloatArray:
        return self.matrix.T @ sum_by(self.cells, weighted, len(self.matrix))

    def _regress(self, weighted: FloatArray) -> FloatArray:
        return self.inverse @ self._totals(weighted)

    def _residuals(self, values: FloatArray) -> FloatArray:
        fitted = (self.matrix @ self.slopes(values))[self.cells]
        return values * self.factors[:, None] - fitted * self.levers[:, None]


def reweight(
    sample: WeightedSample,
    factors: FloatArray,
    *,
    matrix: FloatArray,
    cells: IntArray,
    levers: FloatArray,
    fit_weights: FloatArray,
    inverse: FloatArray,
    notes: Notes = (),
) -> ReweightedSample:
    """The sample with its weights multiplied by `factors`; see ReweightedSample."""
    return ReweightedSample(
        weights=sample.weights * factors,
        degrees_of_freedom=sample.degrees_of_freedom,
        base=sample,
        factors=factors,
        matrix=matrix,
        cells=cells,
        levers=levers,
        fit_weights=fit_weights,
        inverse=inverse,
        notes=(*sample.notes, *notes),
        lone_strata=sample.lone_strata,
    )


def multiply(sample: WeightedSample, factors: FloatArray, *, notes: Notes = ()) -> ReweightedSample:
    """The sample with its weights multiplied by factors that are taken as fixed."""
    return reweight(
        sample,
        factors,
        matrix=np.empty((1, 0)),
        cells=np.zeros(len(factors), np.int64),
        levers=factors,
        fit_weights=factors,
        inverse=np.empty((0, 0)),
        notes=notes,
    )
