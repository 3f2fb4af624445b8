"""The example's fifteen RDS surveys."""

import pandas as pd

from hiddenpop.example.country import INJECTORS, MSM, SEX_WORKERS, TRUE_SIZES, survey_name
from hiddenpop.example.part import Part, survey_row
from hiddenpop.example.rds import LAYOUT, all_rounds

SETTINGS = f"""\
populations:
  {SEX_WORKERS}:
    definition: Women aged 18 or over who sold sex in the past three months.
  {MSM}:
    definition: Men aged 18 or over who had sex with a man in the past year.
  {INJECTORS}:
    definition: People aged 18 or over who injected drugs in the past three months.
"""


def part() -> Part:
    rounds = all_rounds()
    data = {survey_name(target): each.file for target, each in rounds.items()}
    data["truth"] = pd.DataFrame(
        {**target._asdict(), "size": TRUE_SIZES[target], "hiv": each.population.trait.mean()}
        for target, each in rounds.items()
    )
    surveys = [survey_row(survey_name(target), "bbs", target) for target in rounds]
    return Part(layouts=LAYOUT, settings=SETTINGS, sheets={"surveys": surveys}, data=data)
