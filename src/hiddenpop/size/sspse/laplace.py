"""Integrating the enrolment times and a model's parameters out, by Laplace's method."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.size.sspse.likelihood import Expansion, log_integrand, ring_times
from hiddenpop.size.sspse.ties import tie_correction

DIFFERENCE_STEP = 2e-4
TOLERANCE = 1e-3
MOST_STEPS = 100


class Model(Protocol):
    """Visibilities and reports, for a batch of error shares and population sizes."""

    @property
    def prior_sd(self) -> FloatArray:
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


def integrate(
    counts: FloatArray,
    model: Model,
    share: FloatArray,
    size: FloatArray,
    *,
    start: FloatArray | None = None,
) -> Integral:
    """The likelihood of `counts`, averaged over the orders within blocks and the parameters' prior.

    The constant is set so that the integral over each gap is exact when visibilities are equal.
    """
    classes = np.flatnonzero(np.append(counts[:, :-1].any(axis=0), True))
    counts, members = counts[:, classes], counts.sum(axis=1)
    blocks, prior_sd = len(members), model.prior_sd
    visibilities = model.visibilities(share)
    precision = np.append(np.zeros(blocks), prior_sd**-2)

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

    parameters = np.zeros((len(size), len(prior_sd))) if start is None else start
    depletion = -np.log1p(-np.cumsum(members) / (size[:, None] + 0.5))
    ends = ring_times(visibilities, model.table(parameters, share, size, classes)[:, -1], depletion)
    point = np.hstack([np.log(np.diff(ends, prepend=0.0)), parameters])
    point, peak, hessian = _maximise(expand, point, prior_sd)

    orders = special.gammaln(size + 1) - special.gammaln(size - members.sum() + 1)
    constant = np.sum(members - (members - 0.5) * np.log(members)) - np.log(prior_sd).sum()
    gaps, parameters = np.exp(point[:, :blocks]), point[:, blocks:]
    table = model.table(parameters, share, size, classes)
    last_sd = np.maximum(-hessian[:, blocks - 1, blocks - 1], 1.0) ** -0.5
    peak += tie_correction(counts, size, visibilities, table, gaps, last_sd)
    log_volume = peak - 0.5 * np.linalg.slogdet(hessian).logabsdet
    return Integral(log_volume + orders + constant, gaps, parameters)


def integrate_given(
    counts: FloatArray,
    model: Model,
    share: FloatArray,
    size: FloatArray,
    *,
    histogram: FloatArray,
    histogram_model: Model,
) -> Integral:
    """The same, given the `histogram` of reports, whose shape then counts for nothing.

    It would otherwise pass for evidence about N whenever visibility is not quite as modelled. One
    search starts where the other ended, so that both are on the same peak if there are several.
    """
    given = integrate(histogram[None], histogram_model, share, size)
    joint = integrate(counts, model, share, size, start=given.parameters)
    return replace(joint, log_likelihood=joint.log_likelihood - given.log_likelihood)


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
    expand: Callable[[FloatArray, IntArray], Expansion], point: FloatArray, prior_sd: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Newton's method on a batch. Gives each peak's place, height and Hessian."""
    rows = np.arange(len(point))
    value, gradient, hessian = expand(point, rows)
    reach = np.ones(len(point))
    for _ in range(MOST_STEPS):
        step = _uphill(gradient[rows], -hessian[rows], prior_sd)
        gain = np.vecdot(step, gradient[rows]) / 2
        settled = np.abs(gain) < TOLERANCE
        value[rows[settled]] += gain[settled]
        going = ~settled & (reach[rows] > 1e-4)
        rows, step = rows[going], step[going] * np.sign(gain[going, None])
        if not len(rows):
            break
        length = np.abs(step).max(axis=1)
        taken = np.minimum(length, reach[rows])
        step *= (taken / length)[:, None]
        trial = expand(point[rows] + step, rows)
        better = trial.value > value[rows]
        point[rows[better]] += step[better]
        for kept, tried in zip((value, gradient, hessian), trial, strict=True):
            kept[rows[better]] = tried[better]
        reach[rows] = np.where(better, np.minimum(2 * reach[rows], 1.0), taken / 4)
    return point, value, hessian


def _uphill(gradient: FloatArray, curvature: FloatArray, prior_sd: FloatArray) -> FloatArray:
    """Newton's step, turned away from saddles: between the model's parameters there can be some.

    The gaps are eliminated first. The curvature that is left is taken without its sign, and as
    at least the prior's.
    """
    blocks = gradient.shape[1] - len(prior_sd)
    # The term that the Hessian leaves out is needed where a gap is far too long.
    curvature[:, range(blocks), range(blocks)] -= np.minimum(gradient[:, :blocks], 0.0)
    edge = curvature[:, :blocks, blocks:]
    known = np.concatenate([gradient[:, :blocks, None], edge], axis=2)
    solved = np.linalg.solve(curvature[:, :blocks, :blocks], known)
    rest = np.concatenate([gradient[:, blocks:, None], curvature[:, blocks:, blocks:]], axis=2)
    rest -= edge.mT @ solved
    values, vectors = np.linalg.eigh(rest[..., 1:] * np.outer(prior_sd, prior_sd))
    vectors = vectors * prior_sd[:, None] / np.sqrt(np.maximum(np.abs(values), 1.0))[:, None]
    move = vectors @ vectors.mT @ rest[..., :1]
    return np.concatenate([solved[..., :1] - solved[..., 1:] @ move, move], axis=1)[..., 0]
