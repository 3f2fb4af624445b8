"""Simulated social networks."""

from dataclasses import dataclass

import numpy as np

from hiddenpop.arrays import BoolArray, IntArray, Seed
from hiddenpop.errors import check_between, check_chances, check_positive
from hiddenpop.simulate.limits import check_counts, check_spreads


@dataclass(frozen=True)
class Population:
    """People and their mutual ties. Person i knows `contacts[offsets[i]:offsets[i + 1]]`."""

    trait: BoolArray
    community: IntArray
    offsets: IntArray
    contacts: IntArray

    @property
    def degrees(self) -> IntArray:
        return np.diff(self.offsets)

    def contacts_of(self, person: int) -> IntArray:
        return self.contacts[self.offsets[person] : self.offsets[person + 1]]


def simulate_population(
    size: int,
    *,
    rng: Seed,
    mean_degree: float = 10.0,
    degree_spread: float = 0.6,
    prevalence: float = 0.2,
    differential_activity: float = 1.0,
    homophily: float = 0.0,
    communities: int = 1,
    bridging: float = 1.0,
    trait_by_community: float = 0.0,
) -> Population:
    """A simulated social network, with a yes-or-no trait.

    Parameters
    ----------
    size : int
        The number of people.
    rng : int or Generator
        The seed of the random draws.
    mean_degree : float
        The mean number of ties.
    degree_spread : float
        The SD of the log of people's expected degrees.
    prevalence : float
        The share who have the trait.
    differential_activity : float
        Their expected degree, less one, over that of the others.
    homophily : float
        The share of ties reserved for people alike in the trait.
    communities : int
        Two with little bridging make a bottleneck; many small ones make a clustered network.
    bridging : float
        The share of ties not reserved for people of one community.
    trait_by_community : float
        The gap in the trait's log odds between the first community and the last.

    Returns
    -------
    Population
        Each person's `trait`, `community` and `degrees`, and `contacts_of(person)`.

    Notes
    -----
    This is a configuration model. Degrees are 1 + Poisson, around log-normal means. The ends of
    ties are paired at random, and loops and repeated ties are dropped.

    Examples
    --------
    >>> population = simulate_population(1000, prevalence=0.3, mean_degree=10, rng=1)
    >>> print(population.trait.sum(), round(population.degrees.mean()))
    300 10
    """
    check_counts(size=size, mean_degree=mean_degree, communities=communities)
    check_chances(prevalence=prevalence, homophily=homophily, bridging=bridging)
    check_spreads(degree_spread=degree_spread)
    check_positive(differential_activity=differential_activity)
    check_between(-100, 100, trait_by_community=trait_by_community)
    rng = np.random.default_rng(rng)
    community = rng.integers(communities, size=size)
    liability = rng.logistic(size=size) + trait_by_community * community / max(communities - 1, 1)
    trait = liability > np.quantile(liability, 1 - prevalence)
    activity = rng.lognormal(0, degree_spread, size) * np.where(trait, differential_activity, 1)
    wanted = 1 + rng.poisson((mean_degree - 1) * activity / activity.mean())

    ends = rng.permutation(np.repeat(np.arange(size), wanted))
    by_trait = np.where(rng.random(len(ends)) < homophily, 1 + trait[ends], 0)
    by_community = np.where(rng.random(len(ends)) < bridging, 0, 1 + community[ends])
    ends = ends[np.argsort(3 * by_community + by_trait, kind="stable")]
    pairs = ends[: len(ends) // 2 * 2].reshape(-1, 2)
    first, second = pairs[pairs[:, 0] != pairs[:, 1]].T
    ties = np.sort(np.concatenate([first * size + second, second * size + first]))
    owner, contacts = np.divmod(ties[np.diff(ties, prepend=-1) > 0], size)
    return Population(trait, community, np.searchsorted(owner, np.arange(size + 1)), contacts)
