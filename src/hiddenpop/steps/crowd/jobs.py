"""A job for each survey whose respondents guessed the size."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.crowd.settings import guessing_surveys
from hiddenpop.steps.ingest.jobs import ingest_of
from hiddenpop.study.study import Study

STAGE = Stage.SIZE_FROM_ANSWERS


class Crowd(Job):
    step = "crowd"
    fewest: int
    level: float


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Crowd]:
    for survey in guessing_surveys(study):
        yield Crowd(
            name=survey.survey,
            fewest=study.settings.disclosure.withhold_below,
            level=study.settings.level,
            after=[ingest_of(survey.survey)],
            gives=[{"survey": survey.survey, "method": "crowd"}],
            target=survey.target,
        )
