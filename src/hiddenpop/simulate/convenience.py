"""A simulated convenience sample and reference survey of one population."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from hiddenpop.arrays import Seed
from hiddenpop.errors import check_between
from hiddenpop.simulate.limits import check_counts

COVARIATES = ("x1", "x2", "x3")


@dataclass(frozen=True)
class ConvenienceStudy:
    """Frames with the covariates and `indicator:x4` to `indicator:x7`, indexed by person."""

    population: pd.DataFrame
    sample: pd.DataFrame
    reference: pd.DataFrame
    """A simple random sample, with the covariates only."""


def simulate_convenience(
    size: int = 10_000, *, sample_size: int = 500, reference_size: int = 500, rng: Seed
) -> ConvenienceStudy:
    """A simulated population, with a convenience sample and a reference survey of it.

    Parameters
    ----------
    size : int
        The population's size.
    sample_size : int
        The expected number of volunteers.
    reference_size : int
        The size of the reference, a simple random sample.
    rng : int or Generator
        The seed of the random draws.

    Returns
    -------
    ConvenienceStudy
        The frames `population`, `sample` and `reference`.

    Notes
    -----
    This is the simulation in section 2.2 of the paper below. x1 has three categories and x2 and x3
    are numbers. The outcomes are yes or no (x4, and x6, which is curved in x2), ordered (x5) and a
    number (x7). The paper gives no selection model; this one, logistic in the covariates,
    reproduces its Table 1.

    References
    ----------
    Combining Probability and Nonprobability Samples by Using Multivariate Mass Imputation
    Approaches with Application to Biomedical Research.

    Examples
    --------
    >>> study = simulate_convenience(rng=1)
    >>> [f"{each['indicator:x7'].mean():.1f}" for each in (study.population, study.sample)]
    ['1.6', '2.7']
    """
    check_counts(size=size)
    check_between(1, size, sample_size=sample_size, reference_size=reference_size)
    rng = np.random.default_rng(rng)
    x1 = rng.choice([1, 2, 3], size, p=[0.2, 0.3, 0.5])
    means = np.array([x1, x1 + 3, x1 / 3, x1 + 2, 2 * x1 - 3])
    x2, x3, z4, z5, x7 = means + (rng.normal(size=size) + rng.normal(size=(5, size))) / np.sqrt(2)
    x4, x5 = z4 >= 0.5, 1 + (z5 > 3) + (z5 > 5)
    x6 = rng.random(size) < special.expit(x1 - x2**2 - x3 + x4 + 2 * x5)
    population = pd.DataFrame(
        {
            "x1": pd.Categorical.from_codes(x1 - 1, ["1", "2", "3"]),
            "x2": x2,
            "x3": x3,
            "indicator:x4": pd.array(x4, dtype="boolean"),
            "indicator:x5": pd.Categorical.from_codes(x5 - 1, ["1", "2", "3"], ordered=True),
            "indicator:x6": pd.array(x6, dtype="boolean"),
            "indicator:x7": x7,
        }
    )
    chance = special.expit(-3.305 - 2.032 * (x1 == 1) - 1.91 * (x1 == 2) - 0.113 * x2 + 0.216 * x3)
    volunteers = rng.random(size) < chance * sample_size / chance.sum()
    surveyed = rng.choice(size, reference_size, replace=False)
    return ConvenienceStudy(
        population, population[volunteers], population[list(COVARIATES)].iloc[surveyed]
    )
