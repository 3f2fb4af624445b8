"""The simulated telephone surveys, volunteers and patients, drawn from one random stream."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from hiddenpop.example.country import LATEST
from hiddenpop.simulate.household import simulate_adults, simulate_household_survey
from hiddenpop.simulate.outcome_based import simulate_cohort, simulate_outcome_sample

MINORITY = "Sexual and gender minority adults"
YEARS = (LATEST - 1, LATEST)
VOLUNTEERS, CASES, CONTROLS = 350, 150, 300


@dataclass(frozen=True)
class SampleData:
    adults: pd.DataFrame
    cohort: pd.DataFrame
    phone: dict[int, pd.DataFrame]
    """By year."""
    volunteers: pd.DataFrame
    patients: pd.DataFrame


@cache
def sample_data() -> SampleData:
    rng = np.random.default_rng(6)
    adults = simulate_adults(rng=rng, cluster_spread=0.2)
    cohort = simulate_cohort(3000, rng=rng)
    phone = {year: _telephone_survey(adults, rng) for year in YEARS}
    volunteers = _volunteers(adults[adults["member"]], rng)
    return SampleData(adults, cohort, phone, volunteers, _case_control(cohort, rng))


def counts_as_yaml(column: pd.Series) -> str:
    counts = column.value_counts().sort_index()
    return "{" + ", ".join(f"{level}: {count}" for level, count in counts.items()) + "}"


def _telephone_survey(adults: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A survey of all adults, which holds about a hundred members of the minority."""
    survey = simulate_household_survey(adults, rng=rng, clusters=12, people=12)
    return (
        survey[["stratum", "psu", "weight", "region", "age", "sex"]]
        .rename(columns={"psu": "exchange"})
        .assign(
            weight=survey["weight"].round(1),
            minority=survey["member"].astype(int),
            smoke=survey["smokes"].astype(int),
            wellbeing=survey["wellbeing"].round(),
        )
    )


def _volunteers(members: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The young, men and people in the west, who all smoke more, are likelier to come to events."""
    keenness = -members["age"] / 30 + 0.7 * (members["sex"] == "male")
    keenness += 0.5 * (members["region"] == "west")
    came = members.iloc[
        np.argsort(-keenness.to_numpy() - rng.gumbel(size=len(members)))[:VOLUNTEERS]
    ]
    return came[["region", "age", "sex"]].assign(
        smoking=np.where(came["smokes"], "Yes", "No"), wellbeing=came["wellbeing"].round()
    )


def _case_control(cohort: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The true log odds ratios are 0.5 for being homeless and 0.2 for each year of injecting."""
    drawn = simulate_outcome_sample(cohort, {0: CONTROLS, 1: CASES}, rng=rng)
    return pd.DataFrame(
        {
            "overdose": drawn["outcome"],
            "homeless": np.where(drawn["exposed"], "Yes", "No"),
            "years_injecting": (14 + 4 * drawn["dose"]).round().clip(lower=0),
        }
    )
