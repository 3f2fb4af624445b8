"""Samples for the slope of a regression."""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy import special

from hiddenpop.errors import InputError, check_positive, check_shares
from hiddenpop.plan.calculators.sampling import (
    RDS_DESIGN_EFFECT,
    fewest,
    limit,
    relative_error,
    z_of,
)


def linear_slope_error(
    sample: int,
    spread: float,
    *,
    residual: float,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
) -> float:
    """σ / (s √n), for a covariate of standard deviation s and residuals of standard deviation σ."""
    check_positive(spread=spread, residual=residual)
    return residual / spread * relative_error(sample, design_effect, population)


def logistic_slope_error(
    sample: int,
    spread: float,
    *,
    share: float,
    odds_ratio: float = 1.0,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
) -> float:
    """Of a log odds ratio, from the expected information with a normal covariate.

    `share` have the outcome at the covariate's mean, and `odds_ratio` is for one unit of it.
    """
    check_positive(spread=spread, odds_ratio=odds_ratio)
    check_shares(share=share)
    steepness = math.log(odds_ratio) * spread
    if abs(steepness) > 5:
        raise InputError(
            "The outcome would follow from the covariate almost surely. Check that the odds ratio "
            "is for one unit of the covariate, in the units of its spread."
        )
    scores, chances = hermegauss(150)
    log_odds = special.logit(share) + steepness * scores
    weights = chances / chances.sum() * special.expit(log_odds) * special.expit(-log_odds)
    information = weights @ (scores - np.average(scores, weights=weights)) ** 2
    return relative_error(sample, design_effect, population) / (spread * math.sqrt(information))


def slope_margin(error: Callable[[int], float], sample: int, *, level: float = 0.95) -> float:
    """`error` gives the slope's standard error for a sample, as the two functions above do."""
    return z_of(level) * error(sample)


def sample_for_slope(
    error: Callable[[int], float],
    margin: float,
    *,
    population: int | None = None,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The respondents needed for a slope to within ± `margin`. `population` is that of `error`."""
    check_positive(margin=margin)
    return fewest(
        lambda n: slope_margin(error, n, level=level),
        margin,
        limit(most, population),
        "With {n:,} respondents the margin would be ±{reached:.3g}.",
    )
