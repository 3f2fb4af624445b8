"""Estimates that lean on a model of the outcome, with both samples' errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray
from hiddenpop.indicators.answers import Answers, Grouping
from hiddenpop.indicators.imputation.margins import Probit, density
from hiddenpop.weights.propensity import AdjustedSample, CommonTerms
from hiddenpop.weights.sample import WeightedSample, satterthwaite


@dataclass(frozen=True)
class Estimates:
    """Arrays with a row a group and a column an answer."""

    estimate: FloatArray
    variance: FloatArray
    degrees_of_freedom: FloatArray


def _combine(estimate: FloatArray, *sources: tuple[FloatArray, float]) -> Estimates:
    """Add independent variances, and join their degrees of freedom by Satterthwaite's rule."""
    parts = np.array([part for part, _ in sources])
    freedom = np.reshape([freedom for _, freedom in sources], (-1, 1, 1))
    return Estimates(estimate, parts.sum(axis=0), satterthwaite(np.nan_to_num(parts), freedom))


def _between_draws(each: FloatArray) -> list[tuple[FloatArray, float]]:
    """The variance that imputations × rounds estimates show, with that of their own mean."""
    m, rounds = each.shape[:2]
    sources: list[tuple[FloatArray, float]] = []
    if m > 1:
        sources.append(((1 + 1 / m) * each.mean(axis=1).var(axis=0, ddof=1), m - 1))
    if rounds > 1:
        sources.append((each.var(axis=1).mean(axis=0), m * (rounds - 1)))
    return sources


def imputed_means(
    reference: WeightedSample, values: FloatArray, grouping: Grouping, imputations: int, rounds: int
) -> Estimates:
    """Means over imputations × rounds stacked draws, each of one or more copies of the reference.

    The reference's error is the design variance of each person's average over all their draws;
    the convenience sample's is the variance between draws. Rubin's rule would also count the noise
    of each person's draw, twice, though it averages out.
    """
    n, shape = len(reference.weights), (len(grouping.groups), values.shape[1])
    draws = imputations * rounds
    estimate, within, each = np.full(shape, np.nan), np.empty(shape), np.zeros((draws, *shape))
    for group in range(shape[0]):
        rows = np.flatnonzero(grouping.codes == group)
        person, draw = rows % n, rows // (len(values) // draws)
        weights, by_person = reference.weights[person], np.zeros((n, shape[1]))
        for column in range(shape[1]):
            inside = values[:, column][rows]
            known = ~np.isnan(inside)
            if total := weights @ known:
                mean = estimate[group, column] = weights @ np.where(known, inside, 0.0) / total
                influence = np.where(known, (inside - mean) / total, 0.0)
                by_person[:, column] = np.bincount(person, influence, n)
                each[:, group, column] = draws * np.bincount(draw, influence * weights, draws)
        within[group] = np.diag(reference.covariance(by_person))
    between = _between_draws(each.reshape(imputations, rounds, *shape))
    return _combine(estimate, (within, reference.degrees_of_freedom), *between)


def doubly_robust_means(
    completions: Sequence[tuple[CommonTerms, AdjustedSample | None, Answers, Grouping]],
    reference: WeightedSample,
) -> Estimates:
    """Σ d m(x) over the reference plus Σ w (y - m(x)) over the convenience sample.

    This is consistent if either the weights w or the outcome model m are right. The variance
    allows for fitting both. There is one completion, or one for each imputation of the gaps.
    Without weights only the first sum is left, which is regression imputation.
    """
    each, within = np.swapaxes([_robust_means(*one, reference) for one in completions], 0, 1)
    terms, sample = completions[0][:2]
    freedom = min((sample or reference).degrees_of_freedom, max(len(terms.sample) - 1, 1))
    return _combine(
        each.mean(axis=0), (within.mean(axis=0), freedom), *_between_draws(each[:, None])
    )


def _robust_means(
    terms: CommonTerms,
    sample: AdjustedSample | None,
    answers: Answers,
    grouping: Grouping,
    reference: WeightedSample,
) -> FloatArray:
    """Estimates and variances. Each is a ratio of totals, so that shares add up to 1."""
    result = np.full((2, len(grouping.groups), len(answers.labels)), np.nan)
    for columns in answers.columns.values():
        values, is_share = answers.values[:, columns], answers.is_share[columns[0]]
        for group in range(len(grouping.groups)):
            asked = (grouping.codes == group) & ~np.isnan(values[:, 0]) & terms.matched
            if not asked.any():
                continue
            top = np.where(asked[:, None], values, 0.0)
            # One more column: the noes, or everybody behind a mean.
            parts = np.column_stack([top, asked - top.sum(axis=1) * is_share])
            totals, own, other = _robust_totals(terms, sample, reference, parts, is_share)
            bottom = np.ones(len(totals)) if is_share else np.array([0.0, 1.0])
            totals = np.maximum(totals, 0) if is_share else totals
            if (size := totals @ bottom) > 0:
                means = totals[:-1] / size
                slopes = (np.eye(len(totals))[:, :-1] - np.outer(bottom, means)) / size
                covariance = own.T @ own + reference.covariance(other)
                variance = np.maximum(np.diag(slopes.T @ covariance @ slopes), 0)
                result[:, group, columns] = means, variance
    return result


def _robust_totals(
    terms: CommonTerms,
    sample: AdjustedSample | None,
    reference: WeightedSample,
    values: FloatArray,
    is_share: bool,
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The columns' totals, and each person's part in their errors in either sample."""
    n, known = len(terms.sample), values[terms.matched]
    weights = sample.weights[terms.matched] if sample else np.zeros(n)
    # The model's error counts only as far as the weights leave the samples unlike.
    imbalance = np.append(-weights, reference.weights)
    model = _probit if is_share else _linear
    fitted, from_model = zip(
        *(model(terms.design.matrix, column, imbalance) for column in known.T), strict=True
    )
    predicted = np.column_stack(fitted)
    residuals = known - predicted[:n]
    own, other = terms.for_all(np.column_stack(from_model)), predicted[n:]
    if sample:
        from_weights, multiples = sample.influence(terms.for_all(residuals))
        own += from_weights
        other = other + multiples[-1]
        other += sample.reference_factors[:, None] * (terms.reference @ multiples[:-1])
    return weights @ residuals + reference.weights @ predicted[n:], own, other


def _linear(
    matrix: FloatArray, answers: FloatArray, imbalance: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Everybody's prediction, and each volunteer's influence on `imbalance @ prediction`."""
    own = matrix[: len(answers)]
    inverse = np.linalg.pinv(own.T @ own, hermitian=True)
    predicted = matrix @ (inverse @ (answers @ own))
    return predicted, own @ (inverse @ (imbalance @ matrix)) * (answers - predicted[: len(answers)])


def _probit(
    matrix: FloatArray, answers: FloatArray, imbalance: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """As `_linear`. A weak prior lets it fit a level in which nobody, or everybody, said yes."""
    n = len(answers)
    if np.ptp(answers) == 0:
        return np.full(len(matrix), answers[0]), np.zeros(n)
    fit = Probit.fit(matrix[:n, 1:].T, answers)
    signed = np.column_stack([matrix[:, 1:], -matrix[:, 0]])
    index = signed @ fit.coefficients
    gradient = (imbalance * density(index)) @ signed
    return special.ndtr(index), signed[:n] @ (fit.covariance @ gradient) * fit.hermite()[0]
