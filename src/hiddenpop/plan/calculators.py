"""Sample sizes from formulas. They cover sampling error, and bias only where it is given.

Each `..._margin` gives the half-width of an interval, and each `sample_for_...` the fewest people
who reach a margin. `most` is the most people who could be reached; a request beyond it, or beyond
the population, raises an InputError that says what can be had.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy import special

from hiddenpop.errors import InputError
from hiddenpop.indicators.means import critical_value

EVERYONE = 10**10
RDS_DESIGN_EFFECT = 2.0


def finite_population_correction(sample: float, population: float | None) -> float:
    """√((N − n) / (N − 1)), the factor on a standard error; 1 for an endless population."""
    _check_people(sample=sample, population=population)
    if population is None:
        return 1.0
    if sample > population:
        raise InputError(
            f"A sample of {sample:,.0f} cannot come from {population:,.0f} people. At most all "
            f"{population:,.0f} can take part, which leaves no sampling error."
        )
    return math.sqrt((population - sample) / (population - 1)) if sample < population else 0.0


def finite_sample(sample: float, population: float) -> int:
    """n₀ N / (n₀ + N − 1), rounded up: as precise as n₀ people from an endless population."""
    _check_people(sample=sample, population=population)
    return math.ceil(round(sample * population / (sample + population - 1), 9))


def share_margin(
    sample: int,
    share: float,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
    level: float = 0.95,
) -> float:
    """z √(deff p (1 − p) / n), with the finite population correction."""
    _check_shares(share=share)
    return (
        _z(level) * math.sqrt(share * (1 - share)) * _shrinkage(sample, design_effect, population)
    )


def sample_for_share(
    share: float,
    margin: float,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The respondents needed to estimate a share to within ± `margin`."""
    _check_shares(margin=margin)
    return _fewest(
        lambda n: share_margin(
            n, share, design_effect=design_effect, population=population, level=level
        ),
        margin,
        _limit(most, population),
        "With {n:,} respondents the margin would be ±{reached:.1%}.",
    )


def change_power(
    sample: int,
    before: float,
    after: float,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
    level: float = 0.95,
) -> float:
    """The chance that a two-sided test finds this change, with `sample` people in each round."""
    _check_shares(before=before, after=after)
    if before == after:
        raise InputError("The two shares are equal, and no sample can find a change of nothing.")
    shrinkage, pooled = _shrinkage(sample, design_effect, population), (before + after) / 2
    if not shrinkage:
        return 1.0
    needed = _z(level) * math.sqrt(2 * pooled * (1 - pooled))
    spread = math.sqrt(before * (1 - before) + after * (1 - after))
    return float(special.ndtr((abs(after - before) / shrinkage - needed) / spread))


def sample_for_change(
    before: float,
    after: float,
    *,
    power: float = 0.8,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The respondents needed in each of two independent rounds."""
    _check_shares(power=power)
    return _fewest(
        lambda n: change_power(
            n, before, after, design_effect=design_effect, population=population, level=level
        ),
        power,
        _limit(most, population),
        "With {n:,} respondents a round, the chance of finding this change would be {reached:.0%}.",
        rising=True,
    )


def multiplier_margin(
    sample: int,
    objects: int,
    population: int,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    bias: float = 0.0,
    level: float = 0.95,
) -> float:
    """As a share of N: z √(deff (1 − p) / (n p) + bias²) for p = objects / N, by the delta method.

    `bias` is the standard deviation, in log N, of the error that no sample removes.
    """
    _check_people(objects=objects, population=population)
    if objects > population:
        raise InputError(f"At most {population:,} objects can go to {population:,} people.")
    error = math.sqrt(population / objects - 1) * _shrinkage(sample, design_effect, population)
    return _with_bias(error, bias, level)


def sample_for_multiplier(
    objects: int,
    population: int,
    margin: float,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    bias: float = 0.0,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The respondents needed for a size to within ± `margin` of itself."""
    _check_relative(margin, bias, level)
    return _fewest(
        lambda n: multiplier_margin(
            n, objects, population, design_effect=design_effect, bias=bias, level=level
        ),
        margin,
        _limit(most, population),
        "With {n:,} respondents the margin would be ±{reached:.1%}. More objects would help.",
    )


def objects_for_multiplier(
    sample: int,
    population: int,
    margin: float,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    bias: float = 0.0,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The objects to hand out for a size to within ± `margin` of itself."""
    _check_relative(margin, bias, level)
    return _fewest(
        lambda objects: multiplier_margin(
            sample, objects, population, design_effect=design_effect, bias=bias, level=level
        ),
        margin,
        _limit(most, population),
        "With {n:,} objects the margin would be ±{reached:.1%}. More respondents would help.",
    )


def captures_margin(
    lists: Sequence[int], population: int, *, bias: float = 0.0, level: float = 0.95
) -> float:
    """As a share of N, for independent lists of these sizes.

    With q the chance of being missed by a list, N's estimate has the large-sample variance
    N / (1/Πq − 1 − Σ (1/q − 1)). For two lists that is N q₁ q₂ / (p₁ p₂).
    """
    _check_people(population=population)
    if not 2 <= len(lists) <= 12 or not all(1 <= size <= population for size in lists):
        raise InputError(f"Give 2 to 12 lists, each of 1 to {population:,} people.")
    if population in lists:
        return _with_bias(0.0, bias, level)
    # The product's terms of second order and above, summed apart so that nothing cancels.
    first = higher = 0.0
    for odds in (size / (population - size) for size in lists):
        first, higher = first + odds, higher + odds * (first + higher)
    return _with_bias(1 / math.sqrt(population * higher), bias, level)


def list_size_for_captures(
    population: int,
    margin: float,
    *,
    lists: int = 2,
    existing: Sequence[int] = (),
    bias: float = 0.0,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The people needed on each new list. The `existing` lists count towards `lists`."""
    _check_relative(margin, bias, level)
    if not len(existing) < lists <= 12:
        raise InputError("Ask for at most 12 lists, and for more than those that exist already.")
    return _fewest(
        lambda n: captures_margin(
            [*existing, *[n] * (lists - len(existing))], population, bias=bias, level=level
        ),
        margin,
        _limit(most, population),
        "With {n:,} people on each new list the margin would be ±{reached:.1%}.",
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
    _check_positive(spread=spread, residual=residual)
    return residual / spread * _shrinkage(sample, design_effect, population)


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
    _check_positive(spread=spread, odds_ratio=odds_ratio)
    _check_shares(share=share)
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
    return _shrinkage(sample, design_effect, population) / (spread * math.sqrt(information))


def slope_margin(error: Callable[[int], float], sample: int, *, level: float = 0.95) -> float:
    """`error` gives the slope's standard error for a sample, as the two functions above do."""
    return _z(level) * error(sample)


def sample_for_slope(
    error: Callable[[int], float],
    margin: float,
    *,
    population: int | None = None,
    level: float = 0.95,
    most: int | None = None,
) -> int:
    """The respondents needed for a slope to within ± `margin`. `population` is that of `error`."""
    _check_positive(margin=margin)
    return _fewest(
        lambda n: slope_margin(error, n, level=level),
        margin,
        _limit(most, population),
        "With {n:,} respondents the margin would be ±{reached:.3g}.",
    )


def _fewest(
    measure: Callable[[int], float], wanted: float, most: int, best: str, *, rising: bool = False
) -> int:
    def enough(n: int) -> bool:
        return measure(n) >= wanted if rising else measure(n) <= wanted

    if not enough(most):
        raise InputError(f"That cannot be reached. {best.format(n=most, reached=measure(most))}")
    return bisect_left(range(most), True, lo=1, key=enough)


def _limit(most: int | None, population: int | None) -> int:
    _check_people(most=most, population=population)
    return int(min(most or EVERYONE, population or EVERYONE))


def _shrinkage(sample: int, design_effect: float, population: int | None) -> float:
    """A mean's standard error over its variable's standard deviation."""
    _check_positive(design_effect=design_effect)
    return finite_population_correction(sample, population) * math.sqrt(design_effect / sample)


def _z(level: float) -> float:
    _check_shares(level=level)
    return float(critical_value(level))


def _with_bias(error: float, bias: float, level: float) -> float:
    if not 0 <= bias <= 5:
        raise InputError(f"The bias is {bias:g}; give a standard deviation in log N, such as 0.2.")
    return _z(level) * math.hypot(error, bias)


def _check_relative(margin: float, bias: float, level: float) -> None:
    _check_shares(margin=margin)
    if (floor := _with_bias(0.0, bias, level)) >= margin:
        raise InputError(
            f"No study of this kind can reach ±{margin:.1%}: with this bias, even the largest "
            f"leaves ±{floor:.1%}. Accept a wider margin than that, or add a different method."
        )


def _check(values: dict[str, float | None], holds: Callable[[float], bool], mend: str) -> None:
    for name, value in values.items():
        if value is not None and not holds(value):
            raise InputError(f"The {name.replace('_', ' ')} given is {value:g}; {mend}.")


def _check_people(**values: float | None) -> None:
    _check(values, lambda value: 1 <= value <= EVERYONE, f"give a number from 1 to {EVERYONE:,}")


def _check_shares(**values: float | None) -> None:
    _check(values, lambda value: 1e-9 < value < 1, "give a share above 0 and below 1: 5% is 0.05")


def _check_positive(**values: float | None) -> None:
    _check(values, lambda value: 1e-12 < value < 1e12, "give a number above 0")
