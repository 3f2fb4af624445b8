"""Which of these checks a study gets."""

from collections.abc import Callable, Iterable, Iterator

from hiddenpop.study.checks import samples, sheets
from hiddenpop.study.study import Study

StepCheck = Callable[[Study, set[str]], Iterable[str]]


def check_study(study: Study, unsound: set[str], of_steps: Iterable[StepCheck]) -> Iterator[str]:
    """References to a part of the study that is `unsound` are not counted as more mistakes."""
    yield from sheets.repeats(study)
    yield from sheets.files(study)
    if not unsound & {"settings", "surveys"}:
        yield from samples.references(study)
    for check in of_steps:
        yield from check(study, unsound)
    if not unsound & {"settings", "surveys", "areas"}:
        yield from sheets.spellings(study)
    if unsound <= {"experts", "areas", "decisions"}:
        yield from sheets.decisions(study)
    if not unsound:
        yield from (*sheets.sources(study), *sheets.years(study), *sheets.adults(study))
