"""Samples for a share, and for its change between rounds."""

import math

from scipy import special

from hiddenpop.errors import InputError, check_level, check_shares
from hiddenpop.plan.calculators.sampling import (
    RDS_DESIGN_EFFECT,
    fewest,
    limit,
    relative_error,
    z_of,
)


def share_margin(
    sample: int,
    share: float,
    *,
    design_effect: float = RDS_DESIGN_EFFECT,
    population: int | None = None,
    level: float = 0.95,
) -> float:
    """z √(deff p (1 − p) / n), with the finite population correction."""
    check_shares(share=share)
    return (
        z_of(level)
        * math.sqrt(share * (1 - share))
        * relative_error(sample, design_effect, population)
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
    check_shares(margin=margin)
    return fewest(
        lambda n: share_margin(
            n, share, design_effect=design_effect, population=population, level=level
        ),
        margin,
        limit(most, population),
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
    check_level(level)
    check_shares(before=before, after=after)
    if before == after:
        raise InputError("The two shares are equal, and no sample can find a change of nothing.")
    shrinkage, pooled = relative_error(sample, design_effect, population), (before + after) / 2
    if not shrinkage:
        return 1.0
    needed = z_of(level) * math.sqrt(2 * pooled * (1 - pooled))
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
    check_shares(power=power)
    return fewest(
        lambda n: change_power(
            n, before, after, design_effect=design_effect, population=population, level=level
        ),
        power,
        limit(most, population),
        "With {n:,} respondents a round, the chance of finding this change would be {reached:.0%}.",
        rising=True,
    )
