"""Simulated "how many do you know" surveys, with a hidden group of known size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray, IntArray, Seed
from hiddenpop.errors import check_between, check_chances, check_people, check_positive
from hiddenpop.simulate.limits import MOST_PEOPLE, check_counts, check_spreads

RELATIONS = {"relatives": 0.25, "friends": 0.3, "neighbours": 0.2, "colleagues": 0.25}
STRATA = 4


@dataclass(frozen=True)
class ScaleUpSurvey:
    """One row a respondent. `visibility` is the true mean number who would report a member."""

    weights: FloatArray
    strata: IntArray
    clusters: IntArray
    known: pd.DataFrame
    known_sizes: dict[str, float]
    relations: pd.DataFrame
    hidden: FloatArray
    visibility: float


def simulate_scale_up(
    n: int,
    *,
    hidden_size: float,
    population: float,
    rng: Seed,
    known_groups: int = 12,
    mean_degree: float = 150.0,
    cluster_size: int = 20,
    barrier: float = 0.5,
    transmission: float = 1.0,
    degree_ratio: float = 1.0,
    recall: float = 1.0,
    missing: float = 0.0,
) -> ScaleUpSurvey:
    """A survey that takes equal numbers of clusters from four strata of unequal size.

    Reports are Poisson around degree × the group's share of the population. Degrees vary by
    person and cluster. Members are likelier to be known in the small strata, and their ties
    gather in some clusters and some people, each with log SD `barrier`; none of that biases a
    weighted estimate. Three things do: only a share `transmission` of ties to members is
    recognised, members have `degree_ratio` times the mean degree, and a share `recall` of ties to
    the known groups is remembered. A share `missing` of all answers is blank.
    """
    check_counts(n=n, known_groups=known_groups, cluster_size=cluster_size)
    check_people(population=population)
    check_between(0, population, hidden_size=hidden_size)
    check_positive(mean_degree=mean_degree, degree_ratio=degree_ratio)
    check_chances(transmission=transmission, recall=recall, missing=missing)
    check_spreads(barrier=barrier)
    rng = np.random.default_rng(rng)
    clusters = np.arange(n) // cluster_size
    strata = clusters % STRATA
    stratum_share = np.arange(1, STRATA + 1) / np.arange(1, STRATA + 1).sum()
    closeness = stratum_share**-0.5 / np.sqrt(stratum_share).sum()

    def around_one(spread: float, count: int) -> FloatArray:
        return rng.lognormal(-(spread**2) / 2, spread, count)

    def answers(means: FloatArray) -> FloatArray:
        return np.where(rng.random(means.shape) < missing, np.nan, rng.poisson(means))

    degrees = mean_degree * around_one(0.6, n) * around_one(0.2, clusters[-1] + 1)[clusters]
    exposure = around_one(barrier, n) * around_one(barrier, clusters[-1] + 1)[clusters]
    visibility = mean_degree * degree_ratio * transmission
    hidden = degrees / mean_degree * exposure * closeness[strata] * visibility * hidden_size
    sizes = np.ceil(population * np.geomspace(0.002, 0.02, known_groups))
    known_sizes = {f"group_{place + 1}": float(size) for place, size in enumerate(sizes)}
    known = np.outer(degrees, recall * sizes / population)
    return ScaleUpSurvey(
        weights=population * stratum_share[strata] / np.bincount(strata)[strata],
        strata=strata,
        clusters=clusters,
        known=pd.DataFrame(answers(known), columns=list(known_sizes)),
        known_sizes=known_sizes,
        relations=pd.DataFrame({name: answers(degrees * part) for name, part in RELATIONS.items()}),
        hidden=answers(hidden / population),
        visibility=visibility,
    )


def simulate_visibilities(degrees: IntArray, mean: float, *, rng: Seed) -> FloatArray:
    """How many people would report each member of a whole hidden population, `mean` on average.

    Those with more ties inside the group are better known outside it, so an unweighted
    respondent-driven sample overstates the mean.
    """
    check_between(0, MOST_PEOPLE, mean=mean)
    rng = np.random.default_rng(rng)
    prominence = np.sqrt(degrees) * rng.lognormal(0, 0.4, len(degrees))
    return rng.multinomial(round(mean * len(degrees)), prominence / prominence.sum()).astype(float)
