"""The one job that gathers the result tables."""

from collections.abc import Iterator, Sequence
from typing import Any

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.pipeline.releases.manifest import build_manifest
from hiddenpop.study.designs import design_of
from hiddenpop.study.study import Study

STAGE = Stage.RESULTS


class Results(Job):
    step = "results"
    surveys: list[dict[str, Any]]
    """Columns for the table of that name."""
    cascades: list[dict[str, str | None]]
    """Columns for `indicators`."""
    manifest: dict[str, Any]


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Results]:
    yield Results(
        surveys=[
            {"survey": row.survey, **row.target._asdict(), "design": design_of(study.layout(row))}
            for row in study.surveys
        ],
        cascades=[
            {"survey": sample, "indicator": name, "among": indicator.among}
            for sample, layout in study.sample_layouts.items()
            for name, indicator in layout.indicators.items()
        ],
        manifest=build_manifest(study, earlier),
        after=[job.id for job in earlier],
    )
