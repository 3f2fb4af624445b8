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
    """A configuration-model network with a yes-or-no trait.

    Degrees are 1 + Poisson, around log-normal means with log SD `degree_spread`; people with the
    trait have `differential_activity` times the mean of the others. A share `homophily` of ties
    is reserved for people alike in the trait, and a share 1 - `bridging` for people of one
    community. Two communities with little bridging make a bottleneck; many small ones make a
    clustered network. `trait_by_community` is the gap in the trait's log odds between the first
    community and the last.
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
