"""Updating the published biases with how far apart a study's own methods fall."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.size.evidence import Evidence
from hiddenpop.study.kinds import PopulationType
from hiddenpop.triangulate.experts import mixed_log_density
from hiddenpop.triangulate.pooling import (
    Bias,
    Convolved,
    error_correlation,
    joint,
    kind_of,
    likelihood_of,
    log_sum,
    mode_and_se,
    pieces,
)
from hiddenpop.triangulate.published import COMMON_TO_AREAS, GUESSES, SPREAD_VARIES
from hiddenpop.triangulate.weighing import Inputs, bounds_from_above

# Factors and draws climb by one ratio, so all their products lie on one short ladder.
RATIO = math.sqrt(2)
FACTORS = RATIO ** np.arange(-4, 5)
"""On the published scale. The floor is there because methods that share a bias agree."""
DRAWS = RATIO ** np.arange(-3, 5)
PRIOR_SD = 0.4
"""Of the log of a method's factor, before any data."""
PRIOR_CORRELATION = 0.6
"""Between the log factors of two kinds of method."""


@dataclass(frozen=True)
class LearnedBias:
    for_target: tuple[Bias, ...]
    """For each target's consensus, in the order given: learnt from the other targets only."""
    by_type: Mapping[PopulationType, Bias]
    """Learnt from them all: for the report, and for planning a new study."""
    informative: int
    """Targets with two or more sources, which are the ones that teach anything."""

    @property
    def overall(self) -> Bias:
        """`by_type` for the targets' type, or for `other` if they are of several."""
        own = [bias for name, bias in self.by_type.items() if name != "other"]
        return own[0] if len(own) == 1 else self.by_type["other"]


def learn_bias(targets: Sequence[Inputs]) -> LearnedBias:
    """Update each kind of method's published bias and spread with a study's own targets.

    Parameters
    ----------
    targets : sequence of Inputs
        Only those with two or more sources teach anything.

    Returns
    -------
    LearnedBias
        `for_target` has a Bias for each target's consensus, learnt from the others only, and
        `by_type` one from them all for each type of population.

    Notes
    -----
    Each target gives a marginal likelihood for a factor f on one kind's published scale and a
    factor shared by the other kinds. The prior on both is log-normal with a mean square of 1, and
    the result is √E(f² | data). But too small a scale does more harm than too large a one, so f
    falls below 1 only as far as its 95% upper limit does.

    A kind's shift is its posterior mean in a normal model, in which 58% of its error variance is
    common to the targets of one type of population. Only gaps between kinds can be seen, so a
    shift that is learnt does not lower the scale.

    Examples
    --------
    >>> from hiddenpop import Inputs, learn_bias, outside_evidence
    >>> clash = [outside_evidence("A", 1000, 900, 1100), outside_evidence("B", 9000, 8000, 10_000)]
    >>> round(learn_bias([Inputs(clash)] * 5).overall.scale, 1)  # The published scale is 0.62.
    1.3
    """
    tables = [_marginal_likelihoods(target) for target in targets]
    methods = sorted({method for table in tables for method in table})
    lessons = np.zeros((len(targets), len(methods), len(FACTORS), len(FACTORS)))
    gaps = np.zeros((len(targets), len(methods), len(methods) + 1))
    for lesson, gap, table, target in zip(lessons, gaps, tables, targets, strict=True):
        if table:
            gap[:] = _gaps(target, methods)
            # Where a kind is absent, every method present is one of "the others".
            shared = np.diag(next(iter(table.values())))
            for row, method in zip(lesson, methods, strict=True):
                row[:] = table.get(method, shared)
    teaches = np.array([bool(table) for table in tables], dtype=bool)
    types = np.array([target.population_type for target in targets], dtype=str)

    def learnt(name: PopulationType, without: int | None = None) -> Bias:
        used = teaches & (np.arange(len(targets)) != without)
        if not used.any():
            return Bias.published(name)
        same = gaps[used & (types == name)].sum(axis=0)
        return _updated(Bias.published(name), lessons[used].sum(axis=0), same, methods)

    names: list[PopulationType] = ["other", *(target.population_type for target in targets)]
    return LearnedBias(
        for_target=tuple(learnt(each.population_type, at) for at, each in enumerate(targets)),
        by_type={name: learnt(name) for name in dict.fromkeys(names)},
        informative=int(teaches.sum()),
    )


def _counted(target: Inputs) -> tuple[list[Evidence], FloatArray]:
    """The evidence that has weight, less its published shifts, and the weights."""
    weights = target.weights([each.likelihood is not None for each in target.evidence])
    usual = Bias.published(target.population_type)
    return [*map(usual.corrected, target.with_weight(weights))], weights[weights > 0]


def _gaps(target: Inputs, methods: Sequence[str]) -> FloatArray:
    """The normal equations for the kinds' shifts, with the target's size integrated out."""
    usual, rows, precisions = Bias.published(target.population_type), [], []
    for each, weight in zip(*_counted(target), strict=True):
        # A guess says nothing of which way a count is out.
        if bounds_from_above(each) and kind_of(each) not in GUESSES:
            centre, error = mode_and_se(likelihood_of(each))
            rows.append([*(kind_of(each) == method for method in methods), centre])
            precisions.append(
                weight / (error**2 + (1 - COMMON_TO_AREAS) * usual.left_in(each) ** 2)
            )
    if len(rows) < 2:
        return np.zeros((len(methods), len(methods) + 1))
    centred = np.array(rows) - np.average(rows, axis=0, weights=precisions)
    return (centred[:, :-1].T * precisions) @ centred


def _marginal_likelihoods(target: Inputs) -> dict[str, FloatArray]:
    """For each kind of method here, a log-likelihood by its factor (rows) and the others'."""
    usual, (evidence, weights) = Bias.published(target.population_type), _counted(target)
    is_bounded = any(map(bounds_from_above, evidence))
    proper = target.experts or is_bounded
    if len(pieces(evidence)) < 2 or not proper or target.largest <= target.smallest:
        return {}
    grid = target.grid(evidence)[::3]
    log_mass = mixed_log_density(target.experts, grid, checked=is_bounded)
    log_mass += np.log(np.gradient(grid))
    ladder = FACTORS[0] * DRAWS[0] * RATIO ** np.arange(len(FACTORS) + len(DRAWS) - 1)
    convolved = [Convolved.of(each, usual.left_in(each) * ladder, grid) for each in evidence]
    correlation = error_correlation(evidence)
    scores = np.log(DRAWS) / SPREAD_VARIES + SPREAD_VARIES

    # The joint likelihood is needed once for each pair of rungs, whatever scales lead there.
    own, others, draw = np.indices((len(FACTORS), len(FACTORS), len(DRAWS)))
    codes, where = np.unique((own + draw) * len(ladder) + others + draw, return_inverse=True)
    own_rungs, other_rungs = np.divmod(codes, len(ladder))
    found = {}
    for method in set(map(kind_of, evidence)):
        tables = [
            table.rows(own_rungs if kind_of(each) == method else other_rungs)
            for each, table in zip(evidence, convolved, strict=True)
        ]
        by_rungs = log_sum(joint(tables, weights, correlation) + log_mass, axis=1)
        found[method] = log_sum(by_rungs[where] - scores**2 / 2, axis=2)
    return found


def _updated(
    usual: Bias, log_likelihoods: FloatArray, gaps: FloatArray, methods: Sequence[str]
) -> Bias:
    z = (np.log(FACTORS) + PRIOR_SD**2) / PRIOR_SD
    apart = (z - PRIOR_CORRELATION * z[:, None]) ** 2 / (1 - PRIOR_CORRELATION**2)
    log_prior = -(z[:, None] ** 2 + apart) / 2
    scales = {
        method: usual.of(method) * _cautious_factor(log_sum(table + log_prior, axis=1))
        for method, table in zip(methods, log_likelihoods, strict=True)
    }
    precision = np.diag([1 / (COMMON_TO_AREAS * usual.of(method) ** 2) for method in methods])
    moves = np.linalg.solve(gaps[:, :-1] + precision, gaps[:, -1])
    shifts = {
        method: usual.shifts.get(method, 0) + float(move)
        for method, move in zip(methods, moves, strict=True)
    }
    return Bias(
        usual.scale * _cautious_factor(np.diag(log_likelihoods[0]) - z**2 / 2),
        {**usual.by_method, **scales},
        {**usual.shifts, **shifts},
    )


def _cautious_factor(log_chances: FloatArray) -> float:
    chances = np.exp(log_chances - log_chances.max())
    chances /= chances.sum()
    upper = math.exp(np.interp(0.95, np.cumsum(chances), np.log(FACTORS * math.sqrt(RATIO))))
    return max(math.sqrt(chances @ FACTORS**2), min(upper, 1))
