"""Design matrices for batches of log-linear models. Coefficient 0 is always the intercept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from hiddenpop.arrays import BoolArray, FloatArray, IntArray

# A hierarchical model's terms in increasing order. Bit j of a term says that it involves list j.
Model = tuple[int, ...]


@dataclass(frozen=True)
class Terms:
    """Hierarchical models, whose matrices are never formed.

    A term's column is 1 in the cells that contain it, and the product of two columns is the
    column of the terms' union. So one table of sums over supersets holds all of X'WX.
    """

    terms: IntArray
    cells: int

    @classmethod
    def of(cls, models: Sequence[Model], lists: int) -> Self:
        # Short models are padded with the interaction of all lists, which no model can hold.
        width, padding = max(map(len, models)), (2**lists - 1,)
        return cls(np.array([model + padding * (width - len(model)) for model in models]), 2**lists)

    @cached_property
    def used(self) -> BoolArray:
        return self.terms < self.cells - 1

    def take(self, models: np.ndarray) -> Self:
        return type(self)(self.terms[models], self.cells)

    def predict(self, coefficients: FloatArray) -> FloatArray:
        by_term = np.zeros((len(self.terms), self.cells))
        by_term[np.arange(len(by_term))[:, None], self.terms] = coefficients
        return _nested_sums(by_term, supersets=False)

    def totals(self, values: FloatArray) -> FloatArray:
        return _nested_sums(values, supersets=True)[np.arange(len(values))[:, None], self.terms]

    def information(self, weights: FloatArray) -> FloatArray:
        sums = _nested_sums(weights, supersets=True)
        place = self.terms + self.cells * np.arange(len(sums))[:, None]
        return sums.ravel()[place[:, :, None] | place[:, None, :]]


@dataclass(frozen=True)
class Columns:
    """Any models, as a models × cells × coefficients array padded with columns of zeros."""

    matrix: FloatArray

    @classmethod
    def of(cls, matrices: Sequence[FloatArray]) -> Self:
        padded = np.zeros((len(matrices), len(matrices[0]), max(m.shape[1] for m in matrices)))
        for place, matrix in zip(padded, matrices, strict=True):
            place[:, : matrix.shape[1]] = matrix
        return cls(padded)

    @cached_property
    def used(self) -> BoolArray:
        return np.asarray(self.matrix.any(axis=1))

    def take(self, models: np.ndarray) -> Self:
        return type(self)(self.matrix[models])

    def predict(self, coefficients: FloatArray) -> FloatArray:
        return np.squeeze(self.matrix @ coefficients[:, :, None], 2)

    def totals(self, values: FloatArray) -> FloatArray:
        return np.squeeze(values[:, None, :] @ self.matrix, 1)

    def information(self, weights: FloatArray) -> FloatArray:
        return self.matrix.mT * weights[:, None, :] @ self.matrix


Batch = Terms | Columns


@cache
def _contains(cells: int) -> FloatArray:
    cell = np.arange(cells)
    return (cell[:, None] & cell == cell).astype(float)


def _nested_sums(values: FloatArray, *, supersets: bool) -> FloatArray:
    """Each cell's sum over its supersets or subsets: the first six lists, then the rest."""
    low = min(values.shape[1], 64)
    high = values.shape[1] // low
    inner, outer = _contains(low), _contains(high).T
    if not supersets:
        inner, outer = inner.T, outer.T
    sums = values.reshape(-1, low) @ inner
    return sums if high == 1 else (outer @ sums.reshape(-1, high, low)).reshape(values.shape)
