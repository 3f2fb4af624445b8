"""The example's scale-up survey in one town."""

from hiddenpop.example.country import INJECTORS, SEX_WORKERS
from hiddenpop.example.part import DATA, Part, survey_row
from hiddenpop.example.town import ADULTS, NEIGHBOURS, RESURVEYED, SECOND, TRANSMISSION, size_data

LAYOUT = """\
how_many_known:
  design: probability
  weight: weight
  strata: district
  cluster: block
"""
SETTINGS = f"""\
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
    everyone = RESURVEYED._replace(population="All adults")
    return Part(
        layouts=LAYOUT,
        settings=SETTINGS,
        sheets={"surveys": [survey_row(NEIGHBOURS, "how_many_known", everyone)]},
        data={NEIGHBOURS: size_data().neighbours, "known_groups": size_data().known_groups},
    )
