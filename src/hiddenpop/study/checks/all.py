"""Which checks a study gets."""

from hiddenpop.study.checks import analyses, national, plan, sheets, size_methods
from hiddenpop.study.study import Study


def check_study(study: Study, unsound: set[str]) -> list[str]:
    """References to a part of the study that is `unsound` are not counted as more mistakes."""
    checks = [sheets.repeats, sheets.files, sheets.indicators, sheets.quartiles]
    checks += [sheets.copied_lists]
    if not unsound & {"settings", "surveys"}:
        checks += [sheets.multipliers, analyses.check, size_methods.check]
    if not unsound & {"settings", "surveys", "areas"}:
        checks += [sheets.spellings]
    if unsound <= {"experts", "areas", "decisions"}:
        checks += [sheets.decisions]
    if not unsound:
        checks += [sheets.sources, sheets.years, sheets.adults, national.check, plan.check]
    return [problem for check in checks for problem in check(study)]
