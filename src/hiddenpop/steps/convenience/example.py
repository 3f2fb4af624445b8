"""The example's volunteers at events."""

from hiddenpop.example.adults import MINORITY, sample_data
from hiddenpop.example.country import CAPITAL, LATEST
from hiddenpop.example.part import Part, survey_row
from hiddenpop.study.targets import Target

EVENTS = f"events_{LATEST}"
LAYOUT = """\
events:
  design: convenience
  indicators:
    smokes: {column: smoking, positive: [Yes]}
    wellbeing: {column: wellbeing, mean: true}
"""
SETTINGS = f"""\
integrations:
  events_adjusted:
    sample: {EVENTS}
    reference: phone_both_years
    covariates: [age, sex, region]
"""


def part() -> Part:
    return Part(
        layouts=LAYOUT,
        settings=SETTINGS,
        sheets={"surveys": [survey_row(EVENTS, "events", Target(MINORITY, CAPITAL, LATEST))]},
        data={EVENTS: sample_data().volunteers},
    )
