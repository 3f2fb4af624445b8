"""Log-linear models of three or more lists, and their average."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from hiddenpop.arrays import BoolArray, FloatArray, IntArray
from hiddenpop.size.captures.designs import Batch, Columns, Model, Terms
from hiddenpop.size.captures.models import batches
from hiddenpop.size.captures.poisson import Status, fit_models
from hiddenpop.size.captures.profile import NODES, as_likelihood, likelihood_limits, profiles
from hiddenpop.size.captures.table import CaptureTable
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Likelihood


def bic_weights(bic: FloatArray, averaged: BoolArray) -> FloatArray:
    """In proportion to exp(−BIC/2) among the models that are averaged, and 0 for the rest."""
    return special.softmax(np.where(averaged, -bic / 2, -np.inf))


@dataclass(frozen=True)
class Estimates:
    """One entry a model. Estimates, limits and curves are NaN unless its status is finite."""

    status: IntArray
    estimate: FloatArray
    lower: FloatArray
    upper: FloatArray
    deviance: FloatArray
    parameters: IntArray
    bic: FloatArray
    sizes: FloatArray
    curves: FloatArray

    @classmethod
    def of_hierarchical(cls, models: Sequence[Model], table: CaptureTable, *, level: float) -> Self:
        lists = len(table.lists)
        designs = [Terms.of(batch, lists) for batch in batches(models, lists, copies=NODES)]
        return cls._of(designs, table, level)

    @classmethod
    def of_matrices(
        cls, matrices: Sequence[FloatArray], table: CaptureTable, *, level: float
    ) -> Self:
        return cls._of([Columns.of(matrices)], table, level)

    @classmethod
    def _of(cls, designs: Sequence[Batch], table: CaptureTable, level: float) -> Self:
        parts = []
        for design in designs:
            fits = fit_models(design, table.counts)
            sizes, curves = profiles(design, fits, table.counts)
            limits = likelihood_limits(sizes, curves, seen=table.seen, level=level)
            fit = fits.deviance, fits.parameters, fits.bic
            parts.append((fits.status, table.seen + fits.unseen, *limits, *fit, sizes, curves))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def joined(self, other: Self) -> Self:
        pairs = ((getattr(self, part.name), getattr(other, part.name)) for part in fields(self))
        return type(self)(*map(np.concatenate, pairs))

    @cached_property
    def weights(self) -> FloatArray:
        return bic_weights(self.bic, self.status == Status.FINITE)

    @cached_property
    def best(self) -> int:
        """The model of least BIC; of several that tie, the one with the smallest estimate."""
        tied = self.weights > self.weights.max() * (1 - 1e-6)
        return int(np.where(tied, self.estimate, np.inf).argmin())

    def likelihood(self, model: int) -> Likelihood:
        return as_likelihood(self.sizes[model], self.curves[model])

    def average(self) -> SizeDistribution:
        """The mixture, by `weights`, of each model's likelihood scaled to a density of log N."""
        leading = np.sort(self.sizes[self.weights > self.weights.max() / 1000], axis=None)
        picked = leading[np.linspace(0, len(leading) - 1, 800).astype(int)]
        # Evenly spaced points fill the gaps between models that lie far apart.
        sizes = np.union1d(picked, np.geomspace(leading[0], leading[-1], 200))
        log_size = as_likelihood(sizes, sizes).log_size
        density = np.full(len(log_size), np.finfo(float).tiny)
        for model in np.flatnonzero(self.weights > 1e-8):
            curve = self.likelihood(int(model))
            area = np.trapezoid(np.exp(curve.log_likelihood), curve.log_size)
            density += self.weights[model] / area * np.exp(curve.at(log_size))
        return SizeDistribution.from_log_density(log_size, np.log(density))
