"""The likelihood over population size and error share: fitted at a few nodes, then interpolated."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.size.evidence import Likelihood
from hiddenpop.size.sspse.laplace import Integral, Model, integrate
from hiddenpop.size.sspse.likelihood import enrolment_chances

# The prior on the log odds of the error share: normal, and cut off at two SDs.
ODDS_CENTRE, ODDS_SPREAD = 0.0, 1.5
# Beyond this many times the sample, a population is as good as infinite.
ENDLESS = 1e5


@dataclass(frozen=True)
class Surface:
    """Nodes run over the error share's log odds, and within each over the population's size."""

    counts: FloatArray
    model: Model
    seen: int
    odds: FloatArray
    sizes: FloatArray
    integral: Integral

    @classmethod
    def fitted(cls, counts: FloatArray, model: Model, *, seen: int, errors: bool) -> Self:
        """A larger sample has a sharper likelihood, and so gets more nodes."""
        fineness = max(seen / 500, 1.0) ** 0.2
        sizes = _size_nodes(seen, round((10 if errors else 14) * fineness))
        odds = np.linspace(-2, 2, round(5 * fineness)) if errors else np.zeros(1)
        odds = ODDS_CENTRE + ODDS_SPREAD * odds
        share = np.repeat(_share(odds), len(sizes))
        integral = integrate(counts, model, share, np.tile(sizes, len(odds)))
        return cls(counts, model, seen, odds, sizes, integral)

    def likelihood(self, share: float | None = None) -> Likelihood:
        """Given the error share, or else averaged over its prior."""
        if share is None:
            odds = np.linspace(self.odds[0], self.odds[-1], 8 * len(self.odds) - 7)
        else:
            odds = np.array([math.log(share / (1 - share))])
        sizes, curves = self._curves
        terms = _interpolation(self.odds, odds) @ curves + _log_prior(odds)[:, None]
        top = terms.max(axis=0)
        curve = top + np.log(np.exp(terms - top).sum(axis=0))
        return Likelihood(
            np.log(np.append(sizes, 2 * sizes[-1])), np.append(curve, curve[-1]) - curve.max()
        )

    def imputed(self) -> tuple[FloatArray, FloatArray]:
        """At the likeliest node, by block and class: a report's chance, and the mean visibility."""
        score = self._at_nodes + _log_prior(self.odds)[:, None]
        row, column = np.unravel_index(score.argmax(), score.shape)
        best, share = [score.argmax()], _share(self.odds[[row]])
        grid = self.model.visibilities(share)
        table = self.model.table(self.integral.parameters[best], share, self.sizes[[column]])[0]
        enrolled = enrolment_chances(self.counts.sum(axis=1), grid, self.integral.gaps[best])[0]
        chances = enrolled[0, :-1] @ table.T + np.finfo(float).tiny
        return chances, (enrolled[0, :-1] * grid) @ table.T / chances

    @property
    def _at_nodes(self) -> FloatArray:
        return self.integral.log_likelihood.reshape(len(self.odds), -1)

    @cached_property
    def _curves(self) -> tuple[FloatArray, FloatArray]:
        sizes = self.seen + np.append(0, np.geomspace(0.5, ENDLESS * self.seen, 800))
        weights = _interpolation(_scale(self.seen, self.sizes), _scale(self.seen, sizes))
        return sizes, self._at_nodes @ weights.T


def _share(odds: FloatArray) -> FloatArray:
    return 1 / (1 + np.exp(-odds))


def _log_prior(odds: FloatArray) -> FloatArray:
    return -0.5 * ((odds - ODDS_CENTRE) / ODDS_SPREAD) ** 2


def _scale(seen: int, sizes: FloatArray) -> FloatArray:
    """A measure of depletion, zero for an endless population, in which the likelihood is smooth."""
    return np.log1p(-np.log1p(-seen / (sizes + 1)))


def _size_nodes(seen: int, count: int) -> FloatArray:
    """From a thousand times the sample down to the sample itself, closer among large sizes."""
    first, last = _scale(seen, np.array([1000.0 * seen, seen]))
    scale = first + (last - first) * np.linspace(0, 1, count) ** 1.3
    return np.maximum(seen / -np.expm1(-np.expm1(scale)) - 1, seen)


def _interpolation(nodes: FloatArray, points: FloatArray) -> FloatArray:
    """The matrix that takes values at rising nodes to the polynomial through the nearest five."""
    width = min(5, len(nodes))
    nearest = np.searchsorted(nodes, points) - (width + 1) // 2
    window = np.clip(nearest, 0, len(nodes) - width)[:, None] + np.arange(width)
    near, others = nodes[window], ~np.eye(width, dtype=bool)
    above = np.where(others, (points[:, None] - near)[:, None, :], 1.0).prod(axis=-1)
    below = np.where(others, near[..., None] - near[:, None, :], 1.0).prod(axis=-1)
    weights = np.zeros((len(points), len(nodes)))
    np.put_along_axis(weights, window, above / below, axis=1)
    return weights
