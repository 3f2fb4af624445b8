"""Mistakes that show only when a study's sheets are held against all its surveys."""

from collections.abc import Mapping

from hiddenpop.arrays import IntArray
from hiddenpop.errors import Problems, some
from hiddenpop.ingest.repeated import sharing_respondents
from hiddenpop.notes import Note
from hiddenpop.notes.study import StudyNote
from hiddenpop.steps.triangulate.jobs import Review


def review(study: Review, marks: Mapping[str, IntArray]) -> list[tuple[str, Note]]:
    """Raise what would make a result wrong, and give the warnings, each with what it is about."""
    # Another spelling, a blank area or another year quietly parts experts from their data.
    alone = some(repr(str(target)) for target in study.without_data)
    no_expert = StudyNote.UNMATCHED_EXPERTS(targets=alone) if alone else StudyNote.NO_EXPERT()
    problems, warnings = Problems(), [(str(target), no_expert) for target in study.without_experts]
    for name, own in marks.items():
        survey, people = study.surveys[name], own.shape[1]
        if survey.adults and survey.adults < people:
            problems.append(
                f"The areas sheet gives '{survey.target}' fewer adults ({survey.adults:,.0f}) "
                f"than {name} has respondents ({people:,}). Write the adults in full, not in "
                "thousands."
            )
    for first, second in sharing_respondents(marks):
        if harm := _harm(study, first, second):
            problems.append(
                f"The surveys sheet: '{second}' has respondents who are also in '{first}', {harm}. "
                "Check each one's `file` and `where`, or remove one of the two rows."
            )
        else:
            warnings += [(name, StudyNote.SHARED_RESPONDENTS()) for name in (first, second)]
    problems.raise_any()
    return list(dict.fromkeys(warnings))


def _harm(study: Review, *pair: str) -> str:
    """A whole and its part, two populations and two rounds of a panel may share people."""
    for what, surveys in study.together.items():
        if set(pair) <= set(surveys):
            return f"and {what} would count them twice"
    one, other = (study.surveys[name] for name in pair)
    first, second = one.target, other.target
    if first.population != second.population or (first.area is None) != (second.area is None):
        return ""
    if first.area != second.area:
        return "which is of another area"
    return "and the same answers are read" * (one.layout == other.layout)
