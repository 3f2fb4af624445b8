"""Integrating the enrolment times and a model's parameters out, by Laplace's method."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.size.sspse.likelihood import Expansion, log_integrand, ring_times

DIFFERENCE_STEP = 2e-4
TOLERANCE = 1e-3
MOST_STEPS = 100


class Model(Protocol):
    """Visibilities and reports, for a batch of error shares and population sizes."""

    @property
    def prior_spread(self) -> FloatArray:
        """The SDs of the parameters' independent normal priors, which are centred on zero."""

    def visibilities(self, share: FloatArray) -> FloatArray:
        """The grid of visibilities, one row for each member of the batch."""

    def table(
        self, parameters: FloatArray, share: FloatArray, size: FloatArray, classes: IntArray
    ) -> FloatArray:
        """The joint chance of each of `classes` of report and each visibility.

        The last class is always "no report". `parameters` may have more axes before the batch.
        """


@dataclass(frozen=True)
class Integral:
    """The log marginal likelihood of each member of a batch, and where its integrand peaks."""

    log_likelihood: FloatArray
    gaps: FloatArray
    parameters: FloatArray


def integrate(counts: FloatArray, model: Model, share: FloatArray, size: FloatArray) -> Integral:
    """The likelihood of `counts`, averaged over the orders within blocks and the parameters' prior.

    The constant is set so that the integral over each gap is exact when visibilities are equal.
    """
    classes = np.flatnonzero(np.append(counts[:, :-1].any(axis=0), True))
    counts, members = counts[:, classes], counts.sum(axis=1)
    blocks, spread = len(members), model.prior_spread
    visibilities = model.visibilities(share)
    precision = np.append(np.zeros(blocks), spread**-2)

    def expand(point: FloatArray, rows: IntArray) -> Expansion:
        table = _differences(
            lambda at: model.table(at, share[rows], size[rows], classes), point[:, blocks:]
        )
        gaps = np.exp(point[:, :blocks])
        value, gradient, hessian = log_integrand(
            counts, size[rows], visibilities[rows], table, gaps
        )
        return Expansion(
            value - 0.5 * point**2 @ precision,
            gradient - point * precision,
            hessian - np.diag(precision),
        )

    parameters = np.zeros((len(size), len(spread)))
    depletion = -np.log1p(-np.cumsum(members) / (size[:, None] + 0.5))
    ends = ring_times(visibilities, model.table(parameters, share, size, classes)[:, -1], depletion)
    start = np.hstack([np.log(np.diff(ends, prepend=0.0)), parameters])
    stiffness = np.append(members, np.full(len(spread), members.sum()))
    point, peak, curvature = _maximise(expand, start, stiffness)

    orders = [math.lgamma(each + 1) - math.lgamma(each - members.sum() + 1) for each in size]
    constant = np.sum(members - (members - 0.5) * np.log(members)) - np.log(spread).sum()
    log_likelihood = peak + orders + constant - 0.5 * np.linalg.slogdet(curvature).logabsdet
    return Integral(log_likelihood, np.exp(point[:, :blocks]), point[:, blocks:])


def _differences(function: Callable[[FloatArray], FloatArray], point: FloatArray) -> Expansion:
    """A table's derivatives by finite differences, so that a model need only state its chances."""
    count = point.shape[1]
    steps = DIFFERENCE_STEP * np.eye(count)
    first, second = np.triu_indices(count, 1)
    offsets = np.vstack([np.zeros((1, count)), steps, -steps, steps[first] + steps[second]])
    values = function(point + offsets[:, None])
    up, down, both = np.split(values[1:] - values[0], [count, 2 * count])
    hessian = np.empty((count, count, *values.shape[1:]))
    hessian[range(count), range(count)] = up + down
    hessian[first, second] = hessian[second, first] = both - up[first] - up[second]
    hessian /= DIFFERENCE_STEP**2
    gradient = (up - down) / (2 * DIFFERENCE_STEP)
    return Expansion(values[0], gradient.swapaxes(0, 1), np.moveaxis(hessian, 2, 0))


def _maximise(
    expand: Callable[[FloatArray, IntArray], Expansion], point: FloatArray, stiffness: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Damped Newton steps on a batch. Gives each peak's place, height and negative Hessian."""
    rows = np.arange(len(point))
    value, gradient, hessian = expand(point, rows)
    damping = np.zeros(len(point))
    for _ in range(MOST_STEPS):
        system = damping[rows, None, None] * np.diag(stiffness) - hessian[rows]
        step = np.linalg.solve(system, gradient[rows, :, None])[..., 0]
        gain = np.vecdot(step, gradient[rows]) / 2
        settled = (gain >= 0) & (gain < TOLERANCE * np.exp(-damping[rows]))
        value[rows[settled]] += gain[settled]
        rows, step = rows[~settled], step[~settled]
        if not len(rows):
            break
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True), 1.0)
        trial = expand(point[rows] + step, rows)
        better = trial.value > value[rows]
        point[rows[better]] += step[better]
        for kept, tried in zip((value, gradient, hessian), trial, strict=True):
            kept[rows[better]] = tried[better]
        damping[rows] = np.where(better, damping[rows] / 10, 5 * damping[rows] + 0.02)
    return point, value, -hessian
