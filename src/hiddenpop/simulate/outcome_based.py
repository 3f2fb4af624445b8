"""A simulated cohort with a rare outcome, and case-control and enriched samples of it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from hiddenpop.arrays import Seed
from hiddenpop.errors import InputError, check_between, check_people
from hiddenpop.likelihood import Link
from hiddenpop.simulate.limits import check_counts


def simulate_cohort(
    size: int,
    *,
    rng: Seed,
    link: Link = "logit",
    coefficients: Sequence[Sequence[float]] = ((-3.0, 0.8, 0.5),),
) -> pd.DataFrame:
    """People with a standard normal `dose`, a yes-or-no `exposed`, a `site` and an `outcome`.

    `coefficients` are the truth: the intercept and the effects of dose and exposure, for each
    outcome but 0. Several rows make a multinomial logit. The site, a or b, goes with exposure
    and has no effect of its own.
    """
    check_counts(size=size)
    if not np.isfinite(coefficients).all():
        raise InputError("Every coefficient must be a number.")
    rng = np.random.default_rng(rng)
    dose, exposed = rng.normal(size=size), rng.random(size) < 0.3
    site = rng.random(size) < np.where(exposed, 0.7, 0.2)
    index = np.column_stack([np.ones(size), dose, exposed]) @ np.transpose(coefficients)
    if link == "probit":
        outcome = (index[:, 0] > rng.normal(size=size)).astype(int)
    else:
        utility = np.column_stack([np.zeros(size), index])
        outcome = (utility + rng.gumbel(size=utility.shape)).argmax(axis=1)
    return pd.DataFrame(
        {
            "dose": dose,
            "exposed": exposed,
            "site": pd.Categorical.from_codes(site.astype(int), ["a", "b"]),
            "outcome": outcome,
        }
    )


def simulate_outcome_sample(
    cohort: pd.DataFrame,
    by_outcome: Mapping[int, int],
    *,
    rng: Seed,
    at_random: int = 0,
    strata: str | None = None,
) -> pd.DataFrame:
    """Draw `at_random` people, then so many more of each outcome (in each of the `strata`).

    `{0: 300, 1: 300}` is a case-control study, and `{1: 200}` with `at_random=600` an enriched
    sample. Nobody is drawn twice. The column `random` marks those drawn at random.
    """
    check_between(0, len(cohort), number_at_random=at_random)
    for number in filter(None, by_outcome.values()):
        check_people(number_with_an_outcome=number)
    shuffled = cohort.iloc[np.random.default_rng(rng).permutation(len(cohort))]
    rest = shuffled.iloc[at_random:]
    place = rest.groupby(["outcome", *filter(None, [strata])]).cumcount()
    chosen = rest[place < rest["outcome"].map(by_outcome)]
    parts = [shuffled.iloc[:at_random].assign(random=True), chosen.assign(random=False)]
    return pd.concat(parts).sort_index().reset_index(drop=True)
