"""Samples, objects and lists for an estimate of size."""

import math
from collections.abc import Sequence

from hiddenpop.errors import InputError, check_people, check_shares
from hiddenpop.plan.calculators.sampling import (
    RDS_DESIGN_EFFECT,
    fewest,
    limit,
    relative_error,
    z_of,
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
    check_people(objects=objects, population=population)
    if objects > population:
        raise InputError(f"At most {population:,} objects can go to {population:,} people.")
    error = math.sqrt(population / objects - 1) * relative_error(sample, design_effect, population)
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
    return fewest(
        lambda n: multiplier_margin(
            n, objects, population, design_effect=design_effect, bias=bias, level=level
        ),
        margin,
        limit(most, population),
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
    return fewest(
        lambda objects: multiplier_margin(
            sample, objects, population, design_effect=design_effect, bias=bias, level=level
        ),
        margin,
        limit(most, population),
        "With {n:,} objects the margin would be ±{reached:.1%}. More respondents would help.",
    )


def captures_margin(
    lists: Sequence[int], population: int, *, bias: float = 0.0, level: float = 0.95
) -> float:
    """As a share of N, for independent lists of these sizes.

    With q the chance of being missed by a list, N's estimate has the large-sample variance
    N / (1/Πq − 1 − Σ (1/q − 1)). For two lists that is N q₁ q₂ / (p₁ p₂).
    """
    check_people(population=population)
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
    return fewest(
        lambda n: captures_margin(
            [*existing, *[n] * (lists - len(existing))], population, bias=bias, level=level
        ),
        margin,
        limit(most, population),
        "With {n:,} people on each new list the margin would be ±{reached:.1%}.",
    )


def _with_bias(error: float, bias: float, level: float) -> float:
    if not 0 <= bias <= 5:
        raise InputError(f"The bias is {bias:g}; give a standard deviation in log N, such as 0.2.")
    return z_of(level) * math.hypot(error, bias)


def _check_relative(margin: float, bias: float, level: float) -> None:
    check_shares(margin=margin)
    if (floor := _with_bias(0.0, bias, level)) >= margin:
        raise InputError(
            f"No study of this kind can reach ±{margin:.1%}: with this bias, even the largest "
            f"leaves ±{floor:.1%}. Accept a wider margin than that, or add a different method."
        )
