"""The example's telephone surveys, convenience sample and case-control study."""

import numpy as np
import pandas as pd

from hiddenpop.example.country import CAPITAL, LATEST
from hiddenpop.example.part import DATA, Part
from hiddenpop.simulate.household import simulate_adults, simulate_household_survey
from hiddenpop.simulate.outcome_based import simulate_cohort, simulate_outcome_sample

MINORITY = "Sexual and gender minority adults"
YEARS = (LATEST - 1, LATEST)
VOLUNTEERS, CASES, CONTROLS = 350, 150, 300
LAYOUTS = """\
phone:
  design: probability
  weight: weight
  strata: stratum
  cluster: exchange
  calibration:
    margins:
      sex: {sex}
      age_group: {age_group}
  domain: {{column: minority}}
  indicators:
    smokes: {{column: smoke, positive: [1]}}
    wellbeing: {{column: wellbeing, mean: true}}
  groups:
    age_group: {{column: age, cuts: [35]}}
  by: [sex]
events:
  design: convenience
  indicators:
    smokes: {{column: smoking, positive: [Yes]}}
    wellbeing: {{column: wellbeing, mean: true}}
clinic:
  design: outcome_based
  outcome: overdose
  population_counts: {overdose}
"""
SETTINGS = f"""\
pools:
  phone_both_years: {{surveys: [phone_{YEARS[0]}, phone_{YEARS[1]}]}}
integrations:
  events_adjusted:
    sample: events_{LATEST}
    reference: phone_both_years
    covariates: [age, sex, region]
regressions:
  smoking: {{survey: phone_both_years, outcome: smokes, covariates: [age, sex]}}
  overdose_risk:
    survey: clinic_{LATEST}
    outcome: overdose
    covariates: [homeless, years_injecting]
"""


def part() -> Part:
    rng = np.random.default_rng(6)
    adults = simulate_adults(rng=rng, cluster_spread=0.2)
    cohort = simulate_cohort(3000, rng=rng)
    data = {f"phone_{year}": _telephone_survey(adults, rng) for year in YEARS}
    data[f"events_{LATEST}"] = _volunteers(adults[adults["member"]], rng)
    data[f"clinic_{LATEST}"] = _case_control(cohort, rng)
    ages = pd.Series(np.where(adults["age"] < 35, "under 35", "35 or over"))
    layouts = LAYOUTS.format(
        sex=_counts(adults["sex"]), age_group=_counts(ages), overdose=_counts(cohort["outcome"])
    )
    surveys: list[dict[str, object]] = []
    for name in data:
        layout, year = name.split("_")
        population = "Clinic patients who inject drugs" if layout == "clinic" else MINORITY
        row = {"survey": name, "file": f"{DATA}/{name}.csv", "layout": layout}
        surveys.append({**row, "population": population, "area": CAPITAL, "year": int(year)})
    return Part(layouts=layouts, settings=SETTINGS, sheets={"surveys": surveys}, data=data)


def _counts(column: pd.Series) -> str:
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
