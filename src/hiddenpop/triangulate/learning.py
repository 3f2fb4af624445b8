"""Learning from a whole study how far apart its methods tend to fall."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.triangulate.experts import mixed_log_density
from hiddenpop.triangulate.pooling import (
    Bias,
    Convolved,
    error_correlation,
    joint,
    log_sum,
    pieces,
)
from hiddenpop.triangulate.weighing import Inputs, bounds_from_above

# Scales and half-normal draws climb by one ratio, so all their products lie on one short ladder.
RATIO = math.sqrt(2)
SCALES = 0.1 * RATIO ** np.arange(9)
"""The floor is there because methods that share a bias agree with each other."""
DRAWS = 0.125 * RATIO ** np.arange(11)
PRIOR_SD = 0.6
"""Of the log of a method's scale, before any data."""
PRIOR_CORRELATION = 0.6
"""Between the log scales of two kinds of method."""


@dataclass(frozen=True)
class LearnedBias:
    for_target: tuple[Bias, ...]
    """For each target's consensus, in the order given: learnt from the other targets only."""
    overall: Bias
    """Learnt from them all: for the report, and for planning a new study."""
    informative: int
    """Targets with two or more sources, which are the ones that teach anything."""


def learn_bias(targets: Sequence[Inputs]) -> LearnedBias:
    """Learn from a study's targets how far each kind of method strays, by empirical Bayes.

    Parameters
    ----------
    targets : sequence of Inputs
        Only those with two or more sources teach anything.

    Returns
    -------
    LearnedBias
        `for_target` has a Bias for each target's consensus, learnt from the others only, and
        `overall` one from them all.

    Notes
    -----
    Each target gives a marginal likelihood for one kind's scale s and a scale shared by the other
    kinds. The prior on both is log-normal, with the default scale as its root mean square, and the
    result is √E(s² | data). But too small a scale does more harm than too large a one, so it falls
    below the default only as far as its 95% upper limit does. τ still varies from target to
    target, so one whose methods clash gets a wide interval even where the rest agree.

    Examples
    --------
    >>> from hiddenpop import Inputs, learn_bias, outside_evidence
    >>> clash = [outside_evidence("A", 1000, 900, 1100), outside_evidence("B", 5000, 4500, 5500)]
    >>> round(learn_bias([Inputs(clash)] * 5).overall.scale, 1)  # The default is 0.5.
    1.1
    """
    tables = [_marginal_likelihoods(target) for target in targets]
    methods = sorted({method for table in tables for method in table})
    lessons = np.zeros((len(targets), len(methods), len(SCALES), len(SCALES)))
    for lesson, table in zip(lessons, tables, strict=True):
        if table:
            # Where a kind is absent, every method present is one of "the others".
            shared = np.diag(next(iter(table.values())))
            for row, method in zip(lesson, methods, strict=True):
                row[:] = table.get(method, shared)
    total, informative = lessons.sum(axis=0), sum(map(bool, tables))
    return LearnedBias(
        for_target=tuple(
            _summarised(total - lesson, methods) if informative > bool(table) else Bias()
            for lesson, table in zip(lessons, tables, strict=True)
        ),
        overall=_summarised(total, methods) if informative else Bias(),
        informative=informative,
    )


def _marginal_likelihoods(target: Inputs) -> dict[str, FloatArray]:
    """For each kind of method here, a log-likelihood by its scale (rows) and the others' scale."""
    weights = target.weights([each.likelihood is not None for each in target.evidence])
    evidence, weights = target.with_weight(weights), weights[weights > 0]
    is_bounded = any(map(bounds_from_above, evidence))
    proper = target.experts or is_bounded
    if len(pieces(evidence)) < 2 or not proper or target.largest <= target.smallest:
        return {}
    grid = target.grid(evidence)[::3]
    log_mass = mixed_log_density(target.experts, grid, checked=is_bounded)
    log_mass += np.log(np.gradient(grid))
    ladder = SCALES[0] * DRAWS[0] * RATIO ** np.arange(len(SCALES) + len(DRAWS) - 1)
    convolved = [Convolved.of(each, ladder, grid) for each in evidence]
    correlation = error_correlation(evidence)
    widths = DRAWS * math.log(RATIO)
    widths[0] *= RATIO / (RATIO - 1)  # The lowest draw stands for all below it.

    # The joint likelihood is needed once for each pair of rungs, whatever scales lead there.
    own, others, draw = np.indices((len(SCALES), len(SCALES), len(DRAWS)))
    codes, where = np.unique((own + draw) * len(ladder) + others + draw, return_inverse=True)
    own_rungs, other_rungs = np.divmod(codes, len(ladder))
    found = {}
    for method in {each.method for each in evidence}:
        tables = [
            table.rows(own_rungs if each.method == method else other_rungs)
            for each, table in zip(evidence, convolved, strict=True)
        ]
        by_rungs = log_sum(joint(tables, weights, correlation) + log_mass, axis=1)
        found[method] = log_sum(by_rungs[where] + np.log(widths) - DRAWS**2 / 2, axis=2)
    return found


def _summarised(log_likelihoods: FloatArray, methods: Sequence[str]) -> Bias:
    z = (np.log(SCALES / Bias().scale) + PRIOR_SD**2) / PRIOR_SD
    gap = (z - PRIOR_CORRELATION * z[:, None]) ** 2 / (1 - PRIOR_CORRELATION**2)
    log_prior = -(z[:, None] ** 2 + gap) / 2
    return Bias(
        scale=_cautious_scale(np.diag(log_likelihoods[0]) - z**2 / 2),
        by_method={
            method: _cautious_scale(log_sum(table + log_prior, axis=1))
            for method, table in zip(methods, log_likelihoods, strict=True)
        },
    )


def _cautious_scale(log_chances: FloatArray) -> float:
    chances = np.exp(log_chances - log_chances.max())
    chances /= chances.sum()
    upper = math.exp(np.interp(0.95, np.cumsum(chances), np.log(SCALES * math.sqrt(RATIO))))
    return max(math.sqrt(chances @ SCALES**2), min(upper, Bias().scale))
