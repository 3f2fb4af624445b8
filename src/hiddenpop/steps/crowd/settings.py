"""Which surveys ask for a guess at the size. `crowd_guess` is a key of their layout."""

from collections.abc import Iterator

from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.study import Estimate, Study, Topic


def guessing_surveys(study: Study) -> list[SurveyRow]:
    return [row for row in study.rds_surveys if "crowd_guess" in study.layout(row).variables()]


def _estimates(study: Study) -> Iterator[Estimate]:
    for survey in guessing_surveys(study):
        yield from (Estimate(survey.target, "crowd", label) for label in ("mean", "median"))


TOPIC = Topic(methods=["crowd"], estimates=_estimates)
