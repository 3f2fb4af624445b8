"""Not yet written."""

from collections.abc import Iterator

from hiddenpop.pipeline.job import Job
from hiddenpop.study.study import Study


def jobs(study: Study) -> Iterator[Job]:
    yield from ()
