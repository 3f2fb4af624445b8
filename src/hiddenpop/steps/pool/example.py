"""The example's pool of two years' telephone surveys."""

from hiddenpop.example.adults import YEARS
from hiddenpop.example.part import Part

SETTINGS = f"""\
pools:
  phone_both_years: {{surveys: [phone_{YEARS[0]}, phone_{YEARS[1]}]}}
"""


def part() -> Part:
    return Part(settings=SETTINGS)
