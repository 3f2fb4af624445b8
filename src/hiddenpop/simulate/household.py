"""A simulated population of adults, and stratified two-stage surveys of it."""

import numpy as np
import pandas as pd
from scipy import special

from hiddenpop.arrays import Seed
from hiddenpop.errors import check_chances
from hiddenpop.simulate.limits import check_counts, check_spreads

REGIONS = ("north", "east", "south", "west")
AGE_GROUPS = ("18-34", "35-54", "55+")


def simulate_adults(
    *,
    rng: Seed,
    strata: int = 12,
    clusters: int = 60,
    cluster_size: int = 80,
    cluster_spread: float = 0.4,
) -> pd.DataFrame:
    """A simulated population of adults, in strata and clusters.

    Parameters
    ----------
    rng : int or Generator
        The seed of the random draws.
    strata : int
        The number of strata.
    clusters : int
        About how many clusters a stratum has.
    cluster_size : int
        About how many adults a cluster has.
    cluster_spread : float
        The SD of a cluster's effect on `smokes` and `wellbeing`.

    Returns
    -------
    DataFrame
        A row an adult, so that any column's mean is the truth for a survey of them.

    Notes
    -----
    `member` marks a small population, some 6% and mostly young. `smokes` is logistic and
    `wellbeing` normal in age, membership and the cluster's effect; men smoke more. `landline` and
    `mobile` are two frames that overlap and together hold everyone.

    Examples
    --------
    >>> adults = simulate_adults(rng=1)
    >>> print(adults["stratum"].nunique(), f"{adults['member'].mean():.0%}")
    12 6%
    """
    check_counts(strata=strata, clusters=clusters, cluster_size=cluster_size)
    check_counts(number_of_adults=strata * clusters * cluster_size)
    check_spreads(cluster_spread=cluster_spread)
    rng = np.random.default_rng(rng)
    counts = np.rint(clusters * np.linspace(0.5, 1.5, strata + 2)[1:-1]).astype(int)
    sizes = 2 + rng.poisson(cluster_size * rng.uniform(0.6, 1.4, counts.sum()))
    psu = np.repeat(np.arange(len(sizes)), sizes)
    stratum = np.repeat(np.arange(strata), counts)[psu]
    region = stratum * len(REGIONS) // strata
    place = rng.normal(0, cluster_spread, len(sizes))[psu] + 0.15 * (region - 1.5)
    age = np.floor(18 + 67 * rng.beta(1.3, 1.9, len(psu)))
    decades, male = (age - 45) / 10, rng.random(len(psu)) < 0.49

    def chance(log_odds: np.ndarray) -> np.ndarray:
        return rng.random(len(psu)) < special.expit(log_odds)

    member = chance(-2.9 - 0.35 * decades)
    landline = chance(-0.2 + 0.6 * decades)
    return pd.DataFrame(
        {
            "stratum": stratum + 1,
            "psu": psu + 1,
            "region": pd.Categorical.from_codes(region, REGIONS),
            "age": age,
            "age_group": pd.Categorical.from_codes(np.digitize(age, [35, 55]), AGE_GROUPS),
            "sex": pd.Categorical.from_codes(male.astype(int), ["female", "male"]),
            "member": member,
            "landline": landline,
            "mobile": ~landline | chance(1.2 - 0.5 * decades),
            "smokes": chance(-1.5 - 0.3 * decades + 0.5 * male + 0.6 * member + place),
            "wellbeing": rng.normal(60 + 1.5 * decades - 4 * member - 8 * place, 12),
        }
    )


def simulate_household_survey(
    adults: pd.DataFrame,
    *,
    rng: Seed,
    clusters: int = 6,
    people: int = 15,
    response_rate: float = 1.0,
) -> pd.DataFrame:
    """A simulated stratified two-stage survey, drawn without replacement.

    Parameters
    ----------
    adults : DataFrame
        As `simulate_adults` gives.
    rng : int or Generator
        The seed of the random draws.
    clusters : int
        The clusters to draw in each stratum.
    people : int
        The adults to draw in each of those.
    response_rate : float
        Below 1, men and the young respond less, and nonrespondents' answers are blank.

    Returns
    -------
    DataFrame
        Those selected, with `weight`, the population sizes `stratum_size` and `cluster_size`, and
        `responded`.

    Notes
    -----
    The weight is (stratum_size / clusters) × (cluster_size / people), with each factor at least 1.

    Examples
    --------
    >>> from hiddenpop import simulate_adults
    >>> survey = simulate_household_survey(simulate_adults(rng=1), clusters=6, people=15, rng=1)
    >>> len(survey), survey["psu"].nunique()
    (1080, 72)
    """
    check_counts(clusters=clusters, people=people)
    check_chances(response_rate=response_rate)
    rng = np.random.default_rng(rng)

    def draw(units: pd.DataFrame, within: str, most: int, size: str) -> pd.DataFrame:
        shuffled = units.iloc[rng.permutation(len(units))]
        groups = shuffled.groupby(within)[within]
        return shuffled.assign(**{size: groups.transform("size")})[groups.cumcount() < most]

    units = draw(adults[["stratum", "psu"]].drop_duplicates(), "stratum", clusters, "stratum_size")
    listed = adults[adults["psu"].isin(units["psu"])].merge(units)
    survey = draw(listed, "psu", people, "cluster_size").sort_index().reset_index(drop=True)
    first, second = survey["stratum_size"] / clusters, survey["cluster_size"] / people
    survey["weight"] = first.clip(lower=1) * second.clip(lower=1)
    keenness = 0.03 * (survey["age"] - 45) - 0.6 * ((survey["sex"] == "male") - 0.5)
    responded = rng.random(len(survey)) < special.expit(special.logit(response_rate) + keenness)
    answers = survey[["member", "smokes", "wellbeing"]].convert_dtypes()
    return survey.assign(responded=responded, **answers.where(responded, axis=0))
