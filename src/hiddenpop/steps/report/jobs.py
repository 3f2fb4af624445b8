"""The one job that writes reports/ and restricted/."""

from collections.abc import Iterator, Sequence
from typing import Any

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.pipeline.releases.stored import last_release
from hiddenpop.study.study import Study

STAGE = Stage.REPORT


class Reports(Job):
    step = "report"
    fonts: list[str]
    release: dict[str, Any] | None


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Reports]:
    fonts = sorted(study.root.glob("config/fonts/*.[oOtT][tT][fFcC]"))
    names = [font.relative_to(study.root).as_posix() for font in fonts]
    yield Reports(fonts=names, release=last_release(study.root), files=names, after=["results"])
