"""The joint latent normal model: every part is read off one of several correlated normal errors.

It is fitted in two steps and needs no Markov chain: each part's own regression first, then the
correlations of their errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hiddenpop.arrays import BoolArray, FloatArray
from hiddenpop.indicators.imputation.margins import HERMITE_TERMS, Linear, Probit
from hiddenpop.indicators.imputation.parts import MOST_STEPS, Coding, as_predictors

STRONGEST = 0.98


@dataclass(frozen=True)
class Terms:
    """Centred predictors, numbers in standard deviations, then the continuous ones' squares."""

    centre: FloatArray
    scale: FloatArray
    continuous: BoolArray
    lowest: FloatArray
    highest: FloatArray

    @classmethod
    def fit(cls, predictors: FloatArray) -> "Terms":
        distinct = np.array([len(np.unique(row)) for row in predictors])[:, None]
        lowest, highest = predictors.min(1, keepdims=True), predictors.max(1, keepdims=True)
        scale = np.where(distinct > 2, predictors.std(axis=1, keepdims=True), highest - lowest)
        centre = predictors.mean(axis=1, keepdims=True)
        continuous = distinct[:, 0] > MOST_STEPS
        return cls(centre, np.where(distinct > 1, scale, 1.0), continuous, lowest, highest)

    def design(self, predictors: FloatArray) -> FloatArray:
        # A parabola is not to be trusted beyond the data, so it stops there.
        inside = (np.clip(predictors, self.lowest, self.highest) - self.centre) / self.scale
        return np.vstack([(predictors - self.centre) / self.scale, inside[self.continuous] ** 2])


@dataclass(frozen=True)
class LatentModel:
    """The parts in `block`, given all the parts before it."""

    coding: Coding
    block: range
    terms: Terms
    margins: Sequence[Probit | Linear | None]
    """The regression of each part that applies to anybody."""
    correlation: FloatArray
    information: FloatArray
    """One over the variance of each correlation's Fisher transform; zero if it is fixed at 0."""

    def draw(self, parts: FloatArray, rng: np.random.Generator) -> None:
        """Fill the block's rows of `parts`, under one draw of the parameters."""
        free = self.information > 0
        noise = np.triu(rng.normal(size=free.shape), 1) / np.sqrt(self.information + 1)
        correlation = np.tanh(np.arctanh(self.correlation) + noise + noise.T)
        errors = _root(correlation, free) @ rng.normal(size=(len(free), parts.shape[1]))
        design = self.terms.design(as_predictors(parts[: self.block.start]))
        for part, margin, error in zip(self.block, self.margins, errors, strict=True):
            if margin:
                drawn = margin.draw(design, error, rng)
                parts[part] = np.where(self.coding.applies(part, parts), drawn, np.nan)


def fit_latent(coding: Coding, parts: FloatArray, block: range) -> LatentModel:
    """Fit the model to a sample without gaps."""
    predictors = as_predictors(parts[: block.start])
    terms = Terms.fit(predictors)
    design = terms.design(predictors)
    margins: list[Probit | Linear | None] = []
    errors = np.zeros((len(block), parts.shape[1]))
    series = np.zeros((HERMITE_TERMS, *errors.shape))
    for at, answers in enumerate(parts[block.start : block.stop]):
        if not (asked := ~np.isnan(answers)).any():
            margins.append(None)
            continue
        family = Linear if len(np.unique(answers[asked])) > MOST_STEPS else Probit
        margins.append(margin := family.fit(design[:, asked], answers[asked]))
        errors[at, asked], series[:, at, asked] = margin.hermite()
    # Nothing shows how a part goes with its own gate, and a link would shift the part's margin.
    behind = coding.behind()[block.start : block.stop, block.start : block.stop]
    information = np.where(behind | behind.T, 0.0, series[0] @ series[0].T)
    return LatentModel(coding, block, terms, margins, _correlation(errors, series), information)


def _correlation(errors: FloatArray, series: FloatArray) -> FloatArray:
    """The correlations at which the expected errors' products are what was seen.

    By Mehler's formula, functions of two normal errors with Hermite coefficients a and b have
    the expected product Σ a_k b_k ρ^k, which rises with ρ.
    """
    seen, products = errors @ errors.T, series @ series.transpose(0, 2, 1)
    grid = np.linspace(-STRONGEST, STRONGEST, 393)
    expected = np.tensordot(grid[:, None] ** np.arange(1, HERMITE_TERMS + 1), products, 1)
    # The added ρ is a prior worth a few people, for pairs of rare answers.
    return grid[np.abs(expected + 2 * grid[:, None, None] - seen).argmin(axis=0)]


def _root(correlation: FloatArray, free: BoolArray) -> FloatArray:
    """The Cholesky factor of a valid correlation matrix near this one, zero where not `free`."""
    identity = np.eye(len(free))
    for _ in range(20):
        valid = np.where(free, correlation, identity)
        sizes, axes = np.linalg.eigh(valid)
        if sizes[0] > 0.01:
            break
        correlation = (axes * np.maximum(sizes, 0.02)) @ axes.T
    lift = max(0.01 - sizes[0], 0)
    return np.linalg.cholesky((valid + lift * identity) / (1 + lift))
