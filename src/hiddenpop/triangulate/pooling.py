"""The joint likelihood of several methods, each of which may be biased.

With θ = log N, method j measures θ + b_j. Its bias b_j is Normal(0, τ_j²), where τ_j is the
method's scale times one half-normal draw that the target's methods share.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.errors import InputError
from hiddenpop.size.blur import blur
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.triangulate.experts import Expert, mixed_log_density

LARGEST_DRAW = 6.0
STRONGEST_CORRELATION = 0.99


@dataclass(frozen=True)
class Bias:
    """The half-normal prior on τ, the spread between methods: its scale, and any method's own."""

    scale: float = 0.5
    by_method: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not all(1e-6 <= scale <= 5 for scale in (self.scale, *self.by_method.values())):
            raise InputError("The spread between methods must be above 0 and at most 5.")

    def of(self, method: str) -> float:
        return self.by_method.get(method, self.scale)


def peak_and_spread(likelihood: Likelihood) -> tuple[float, float]:
    """Where the curve is highest, and half its width at 1/2 below that: a normal's mean and SD."""
    x, y = likelihood.log_size, likelihood.log_likelihood
    high = np.flatnonzero(y > y.max() - 0.5)
    edges = np.clip([high[0] - 1, high[0], high[-1], high[-1] + 1], 0, len(x) - 1)
    return float(x[y.argmax()]), max(float(x[edges] @ [-1, -1, 1, 1]) / 4, 1e-6)


def likelihood_of(evidence: Evidence) -> Likelihood:
    assert evidence.likelihood is not None, "only evidence with a likelihood is given weight"
    return evidence.likelihood


def error_correlation(evidence: Sequence[Evidence]) -> FloatArray:
    """Between estimates from one survey. Models of one source already share a single weight."""
    correlation = np.eye(len(evidence))
    for i, a in enumerate(evidence):
        for j, b in enumerate(evidence[:i]):
            same_survey = a.survey == b.survey and len(a.loadings) == len(b.loadings)
            if same_survey and not (a.source and a.source == b.source):
                correlation[i, j] = correlation[j, i] = np.dot(a.loadings, b.loadings)
    return correlation


def pieces(evidence: Sequence[Evidence]) -> list[list[int]]:
    """Positions of the evidence, grouped by the data behind it."""
    groups: defaultdict[str | int, list[int]] = defaultdict(list)
    for position, each in enumerate(evidence):
        groups[each.source or position].append(position)
    return list(groups.values())


def midpoints(finest: float, largest: float, step: float) -> tuple[FloatArray, FloatArray]:
    """Nodes from 0 and their log widths: even below `finest`, and geometric above it."""
    u = np.arange(step / 2, math.asinh(largest / finest) + step, step)
    return finest * np.sinh(u), np.log(finest * step * np.cosh(u))


def log_sum(values: FloatArray, axis: int = 0) -> FloatArray:
    """log Σ exp, several times quicker than scipy's on small arrays."""
    top = values.max(axis=axis, keepdims=True)
    return np.log(np.exp(np.maximum(values - top, -100)).sum(axis=axis)) + top.squeeze(axis)


@dataclass(frozen=True)
class Blurred:
    """One method's log-likelihood for each of several τ (rows) on a grid of θ (columns)."""

    values: FloatArray
    root: FloatArray
    """The signed root of twice the fall from the peak: for a normal likelihood, the z-score."""
    sampling_share: FloatArray
    """The standard error over the whole spread, bias included."""

    @classmethod
    def of(cls, likelihood: Likelihood, spreads: FloatArray, grid: FloatArray) -> "Blurred":
        curves = blur(likelihood, spreads)
        values = np.array([curve.at(grid) for curve in curves])
        tops = np.array([[curve.log_likelihood.max()] for curve in curves])
        peaks = np.array([[curve.log_size[curve.log_likelihood.argmax()]] for curve in curves])
        root = np.copysign(np.sqrt(2 * np.maximum(tops - values, 0)), grid - peaks)
        _, error = peak_and_spread(likelihood)
        return cls(values, root, error / np.hypot(error, spreads))

    def rows(self, which: IntArray) -> "Blurred":
        return Blurred(self.values[which], self.root[which], self.sampling_share[which])


def joint(tables: Sequence[Blurred], weights: FloatArray, correlation: FloatArray) -> FloatArray:
    """The log-likelihood of all the evidence for each τ and θ, each raised to its weight.

    Correlated errors enter by a normal copula on the signed roots, which is exact for normal
    likelihoods. A weight below 1 acts as added independent error, so it weakens correlations too.
    """
    total = np.tensordot(weights, [table.values for table in tables], axes=1)
    shared = (correlation - np.eye(len(tables))) * np.outer(weights > 0, weights > 0)
    linked = np.flatnonzero(shared.any(axis=0)).tolist()
    if linked:
        scale = np.sqrt(weights[linked])
        share = np.stack([tables[j].sampling_share for j in linked], axis=-1) * scale
        roots = np.stack([tables[j].root for j in linked], axis=1) * scale[:, None]
        identity = np.eye(len(linked))
        between = STRONGEST_CORRELATION * shared[np.ix_(linked, linked)]
        matrix = identity + between * share[:, :, None] * share[:, None, :]
        total -= (roots * ((np.linalg.inv(matrix) - identity) @ roots)).sum(axis=1) / 2
        total -= np.linalg.slogdet(matrix).logabsdet[:, None] / 2
    return total


class BiasModel:
    """The default model, tabulated once so that other weights and priors cost little."""

    def __init__(self, evidence: Sequence[Evidence], grid: FloatArray, bias: Bias) -> None:
        self.grid = grid
        self.correlation = error_correlation(evidence)
        scaled = [(likelihood_of(each), bias.of(each.method)) for each in evidence]
        finest = min([0.5, *(peak_and_spread(curve)[1] / scale for curve, scale in scaled)])
        # The more methods there are, the more sharply they pin τ down.
        step = min(0.35, 0.8 / math.sqrt(len(evidence) + 1))
        draws, log_widths = midpoints(finest, LARGEST_DRAW, step)
        self.log_chances = (log_widths - draws**2 / 2)[:, None]
        self.tables = [Blurred.of(curve, scale * draws, grid) for curve, scale in scaled]

    def log_likelihood(self, weights: FloatArray) -> FloatArray:
        return log_sum(self.log_chances + joint(self.tables, weights, self.correlation))

    def log_prior(self, experts: Sequence[Expert]) -> FloatArray:
        return mixed_log_density(experts, self.grid)
