"""Mistakes that show only when a study's sheets are held against all its surveys."""

from collections.abc import Mapping
from typing import Any

from hiddenpop.arrays import IntArray
from hiddenpop.errors import Problems
from hiddenpop.ingest.repeated import sharing_respondents
from hiddenpop.study.targets import Target

MARKS = "marks.npy"
"""Where an ingest job keeps its survey's `marks`."""
SHARED = "Some respondents are in another survey too, so the two are not independent."


def review(spec: Mapping[str, Any], marks: Mapping[str, IntArray]) -> list[tuple[str, str]]:
    """Raise what would make a result wrong, and give the warnings, each with what it is about."""
    problems, warnings = Problems(), [(about, text) for about, text in spec["warnings"]]
    for name, own in marks.items():
        survey, people = spec["surveys"][name], own.shape[1]
        if survey["adults"] and survey["adults"] < people:
            problems.append(
                f"The areas sheet gives '{Target(*survey['target'])}' fewer adults "
                f"({survey['adults']:,.0f}) than {name} has respondents ({people:,}). Write the "
                "adults in full, not in thousands."
            )
    for first, second in sharing_respondents(marks):
        if harm := _harm(spec, first, second):
            problems.append(
                f"The surveys sheet: '{second}' has respondents who are also in '{first}', {harm}. "
                "Check each one's `file` and `where`, or remove one of the two rows."
            )
        else:
            warnings += [(first, SHARED), (second, SHARED)]
    problems.raise_any()
    return list(dict.fromkeys(warnings))


def _harm(spec: Mapping[str, Any], *pair: str) -> str:
    """A whole and its part, two populations and two rounds of a panel may share people."""
    for what, surveys in spec["together"].items():
        if set(pair) <= set(surveys):
            return f"and {what} would count them twice"
    surveys = [spec["surveys"][name] for name in pair]
    first, second = (Target(*survey["target"]) for survey in surveys)
    if first.population != second.population or (first.area is None) != (second.area is None):
        return ""
    if first.area != second.area:
        return "which is of another area"
    return "and the same answers are read" * (surveys[0]["layout"] == surveys[1]["layout"])
