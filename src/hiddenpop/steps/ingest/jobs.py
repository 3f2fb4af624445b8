"""A job for each survey, which reads its files."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage, job_id
from hiddenpop.study.designs import AnyLayout
from hiddenpop.study.layouts import Variable
from hiddenpop.study.study import Study
from hiddenpop.study.surveys import SurveyFile

STAGE = Stage.INGEST


class Ingest(Job):
    step = "ingest"
    source: SurveyFile
    layout: AnyLayout
    extra: dict[str, Variable]


def ingest_of(survey: str) -> str:
    """The id of the job that writes this survey's `respondents`."""
    return job_id(Ingest.step, survey)


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Ingest]:
    for survey in study.surveys:
        yield Ingest(
            name=survey.survey,
            source=survey,
            layout=study.layout(survey),
            extra=study.extra_variables(survey),
            files=survey.files,
            uses=[survey.key, f"setting layouts.{survey.layout}"],
        )
