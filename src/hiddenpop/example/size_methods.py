"""The example's lists, its second RDS survey in one town, and that town's scale-up survey."""

import numpy as np
import pandas as pd

from hiddenpop.example.country import (
    CAPITAL,
    INJECTORS,
    LATEST,
    MSM,
    SEX_WORKERS,
    TOWNS,
    TRUE_SIZES,
    survey_name,
)
from hiddenpop.example.part import DATA, Part
from hiddenpop.example.rds import simulate_round, survey_file
from hiddenpop.simulate.captures import simulate_captures
from hiddenpop.simulate.rds import simulate_rds
from hiddenpop.simulate.scale_up import simulate_scale_up, simulate_visibilities
from hiddenpop.study.targets import Target

LISTED = Target(MSM, CAPITAL, LATEST)
LISTS = {"clinic": 0.16, "outreach": 0.12, "online_survey": 0.1}
RESURVEYED = Target(INJECTORS, TOWNS[0], LATEST)
SECOND = f"{survey_name(RESURVEYED)}_second"
NEIGHBOURS = f"scale_up_{TOWNS[0]}_{LATEST}".lower()
ADULTS, TRANSMISSION = 60_000, 0.6
KNOWN = ["midwives", "priests", "police", "taxi_drivers", "nurses", "teachers", "widowers", "twins"]

LAYOUTS = """\
second_survey:
  design: rds
  id: pid
  recruiter: recruiter_id
  degree: network_size
  date: interview_date
  missing: {network_size: [999]}
how_many_known:
  design: probability
  weight: weight
  strata: district
  cluster: block
"""
SETTINGS = f"""\
recaptures:
  two_surveys: {{first: {survey_name(RESURVEYED)}, second: {SECOND}, column: in_first_survey}}

scale_up:
  town:
    survey: {NEIGHBOURS}
    total_population: {ADULTS}  # Respondents counted only the town's adults.
    frame_size: {ADULTS}
    known: {DATA}/known_groups.csv
    hidden:
      inject:
        population: {INJECTORS}
        visibility: {{survey: {SECOND}, column: known_to}}
      sell_sex:
        population: {SEX_WORKERS}
        transmission: {{estimate: {TRANSMISSION}, se: 0.08}}
"""


def part() -> Part:
    rng = np.random.default_rng(len(TRUE_SIZES))
    # Outreach workers refer people to the clinic.
    lists = simulate_captures(
        TRUE_SIZES[LISTED], list(LISTS.values()), rng=rng, odds_ratios={(0, 1): 2}
    )
    town = simulate_scale_up(
        600,
        hidden_size=TRUE_SIZES[RESURVEYED],
        population=ADULTS,
        rng=rng,
        known_groups=len(KNOWN),
        transmission=TRANSMISSION,
    )
    answers = town.known.set_axis(KNOWN, axis=1).assign(inject=town.hidden)
    # Both groups are as well known, so reports of the smaller are a thinned copy of the larger's.
    ratio = TRUE_SIZES[RESURVEYED._replace(population=SEX_WORKERS)] / TRUE_SIZES[RESURVEYED]
    answers["sell_sex"] = rng.binomial(town.hidden.astype(int), ratio)
    design = {"district": town.strata + 1, "block": town.clusters + 1, "weight": town.weights}
    data = {
        "lists": pd.DataFrame(lists.histories, columns=list(LISTS)).assign(people=lists.counts),
        SECOND: _second_survey(town.visibility, rng),
        NEIGHBOURS: pd.DataFrame(design).join(answers.astype(int)),
        "known_groups": pd.DataFrame({"group": KNOWN, "size": town.known_sizes.values()}),
    }
    everyone = RESURVEYED._replace(population="All adults")
    surveys = {SECOND: ("second_survey", RESURVEYED), NEIGHBOURS: ("how_many_known", everyone)}
    sheets: dict[str, list[dict[str, object]]] = {
        "surveys": [
            {"survey": name, "file": f"{DATA}/{name}.csv", "layout": layout, **target._asdict()}
            for name, (layout, target) in surveys.items()
        ],
        "captures": [{**LISTED._asdict(), "file": f"{DATA}/lists.csv", "count": "people"}],
    }
    return Part(layouts=LAYOUTS, settings=SETTINGS, sheets=sheets, data=data)


def _second_survey(visibility: float, rng: np.random.Generator) -> pd.DataFrame:
    first = simulate_round(RESURVEYED)
    people = first.people[["network_size"]].assign(
        in_first_survey=np.where(first.people.index.isin(first.recruitment.members), "Yes", "No"),
        known_to=simulate_visibilities(first.population.degrees, visibility, rng=rng).astype(int),
    )
    file = survey_file(people, simulate_rds(first.population, 150, rng=rng), RESURVEYED, rng)
    later = pd.to_datetime(file["interview_date"]) + pd.Timedelta(days=120)
    return file.assign(interview_date=later.dt.strftime("%Y-%m-%d"))
