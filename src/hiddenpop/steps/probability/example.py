"""The example's telephone surveys."""

import numpy as np
import pandas as pd

from hiddenpop.example.adults import MINORITY, counts_as_yaml, sample_data
from hiddenpop.example.country import CAPITAL
from hiddenpop.example.part import Part, survey_row
from hiddenpop.study.targets import Target

LAYOUT = """\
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
"""


def part() -> Part:
    adults, phone = sample_data().adults, sample_data().phone
    ages = pd.Series(np.where(adults["age"] < 35, "under 35", "35 or over"))
    rows = [survey_row(f"phone_{year}", "phone", Target(MINORITY, CAPITAL, year)) for year in phone]
    return Part(
        layouts=LAYOUT.format(sex=counts_as_yaml(adults["sex"]), age_group=counts_as_yaml(ages)),
        sheets={"surveys": rows},
        data={f"phone_{year}": survey for year, survey in phone.items()},
    )
