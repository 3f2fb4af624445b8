"""The population sizes and error shares at which a model is fitted, and the curve through them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray
from hiddenpop.size.evidence import Likelihood
from hiddenpop.size.sspse.models import WIDEST_VISIBILITY

# The normal prior on the log odds of the error share. Visibility seldom has a log SD above 1, so
# the further reports spread beyond that, the more is taken to be error. A narrow spread is no sign
# of exact reports: it may as well come from people who are alike.
EVEN_ODDS_REPORT_SD, ODDS_SLOPE, ODDS_SD = 1.05, 1.5, 1.5
# Beyond this many times the sample, a population is as good as endless.
ENDLESS = 1e5


@dataclass(frozen=True)
class Nodes:
    """Values at the nodes run over the error share's log odds, and within each over the sizes."""

    seen: int
    sizes: FloatArray
    odds: FloatArray
    fine_odds: FloatArray
    log_prior: FloatArray
    """Of each of `fine_odds`."""

    @classmethod
    def with_error(cls, seen: int, sd: float) -> Self:
        """For reports whose logarithms have the SD `sd`."""
        fine_odds = np.linspace(-3, 3, 49)
        excess = np.clip(sd, EVEN_ODDS_REPORT_SD, WIDEST_VISIBILITY) / EVEN_ODDS_REPORT_SD
        centre = ODDS_SLOPE * math.log(excess)
        log_prior = -0.5 * ((fine_odds - centre) / ODDS_SD) ** 2
        return cls(seen, _size_nodes(seen, 12), fine_odds[::8], fine_odds, log_prior)

    @classmethod
    def without_error(cls, seen: int) -> Self:
        """A larger sample has a sharper likelihood, and so gets more nodes."""
        sizes = _size_nodes(seen, round(14 * max(seen / 500, 1.0) ** 0.25))
        return cls(seen, sizes, *np.zeros((3, 1)))

    @property
    def share(self) -> FloatArray:
        return np.repeat(special.expit(self.odds), len(self.sizes))

    @property
    def size(self) -> FloatArray:
        return np.tile(self.sizes, len(self.odds))

    @cached_property
    def fine_sizes(self) -> FloatArray:
        return self.seen + np.append(0, np.geomspace(0.5, ENDLESS * self.seen, 800))

    def likeliest(self, values: FloatArray) -> int:
        log_prior = np.interp(self.odds, self.fine_odds, self.log_prior)
        return int(np.argmax(values + np.repeat(log_prior, len(self.sizes))))

    def curve(self, values: FloatArray, share: float | None = None) -> FloatArray:
        """The log-likelihood at `fine_sizes`, given the error share or averaged over its prior."""
        curves = values.reshape(len(self.odds), -1) @ self._to_fine_sizes.T
        if share is not None:
            return (_interpolation(self.odds, np.log([share / (1 - share)])) @ curves)[0]
        terms = _interpolation(self.odds, self.fine_odds) @ curves + self.log_prior[:, None]
        return special.logsumexp(terms, axis=0)

    def likelihood(self, values: FloatArray, share: float | None = None) -> Likelihood:
        """The curve with its peak at zero, and level from its last size on."""
        curve = self.curve(values, share)
        curve[-1] = curve[-2]
        return Likelihood(np.log(self.fine_sizes), curve - curve.max())

    @cached_property
    def _to_fine_sizes(self) -> FloatArray:
        return _interpolation(_scale(self.seen, self.sizes), _scale(self.seen, self.fine_sizes))


def lower_bound(likelihood: Likelihood, level: float) -> float:
    """The smallest size that a one-sided likelihood-ratio test does not reject."""
    best_so_far = np.maximum.accumulate(likelihood.log_likelihood)
    limit = best_so_far[-1] - special.ndtri(level) ** 2 / 2
    return float(np.exp(np.interp(limit, best_so_far, likelihood.log_size)))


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
