"""The example's counts of tests and of bracelets."""

from hiddenpop.example.country import survey_name
from hiddenpop.example.part import Part
from hiddenpop.example.rds import all_rounds

COUNTED = (("tested", "tested_6m", "service"), ("bracelet", "got_bracelet", "object"))


def part() -> Part:
    rows = [
        {"survey": survey_name(t), "indicator": name, "count": r.people[column].sum(), "kind": kind}
        for t, r in all_rounds().items()
        for name, column, kind in COUNTED
    ]
    return Part(sheets={"multipliers": rows})
