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
    """A simulated "how many do you know" survey, with a hidden group of known size.

    Parameters
    ----------
    n : int
        The number of respondents. Four strata of unequal size give equal numbers of clusters.
    hidden_size, population : float
        The people in the hidden group, and in all.
    rng : int or Generator
        The seed of the random draws.
    known_groups : int
        The number of groups of known size.
    mean_degree : float
        How many people a respondent knows, on average.
    cluster_size : int
        The respondents in a cluster.
    barrier : float
        The log SD with which ties to members gather in some clusters, and in some people.
    transmission : float
        The share of ties to members that is recognised.
    degree_ratio : float
        Members' mean degree over everyone's.
    recall : float
        The share of ties to the known groups that is remembered.
    missing : float
        The share of all answers that is blank.

    Returns
    -------
    ScaleUpSurvey
        The design (`weights`, `strata`, `clusters`), the reports (`known`, `relations`, `hidden`),
        the `known_sizes` and the true `visibility`.

    Notes
    -----
    Reports are Poisson around degree × the group's share of the population. Degrees vary by person
    and cluster, and members are likelier to be known in the small strata. Neither that nor
    `barrier` biases a weighted estimate; `transmission`, `degree_ratio` and `recall` do.

    Examples
    --------
    >>> survey = simulate_scale_up(500, hidden_size=2000, population=1e5, transmission=0.5, rng=1)
    >>> survey.known.shape, survey.visibility
    ((500, 12), 75.0)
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

    def around_one(log_sd: float, count: int) -> FloatArray:
        return rng.lognormal(-(log_sd**2) / 2, log_sd, count)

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
    """How many people would report each member of a whole simulated hidden population.

    Parameters
    ----------
    degrees : array of int
        Each member's ties inside the group.
    mean : float
        The mean visibility.
    rng : int or Generator
        The seed of the random draws.

    Returns
    -------
    array of float
        A whole number a member.

    Notes
    -----
    The reports are shared out at random, in proportion to √degree times a log-normal factor. Those
    with more ties inside the group are thus better known outside it, so an unweighted
    respondent-driven sample overstates the mean.

    Examples
    --------
    >>> import numpy as np
    >>> print(simulate_visibilities(np.array([1, 4, 9, 16]), 25, rng=1).mean())
    25.0
    """
    check_between(0, MOST_PEOPLE, mean=mean)
    rng = np.random.default_rng(rng)
    prominence = np.sqrt(degrees) * rng.lognormal(0, 0.4, len(degrees))
    return rng.multinomial(round(mean * len(degrees)), prominence / prominence.sum()).astype(float)
