"""The jobs that sum over a study."""

from collections.abc import Sequence

from hiddenpop.pipeline.job import Job, job_id
from hiddenpop.pipeline.jobs.review import review_spec
from hiddenpop.pipeline.releases.manifest import build_manifest
from hiddenpop.pipeline.releases.other_data import released_with_other_data
from hiddenpop.pipeline.releases.stored import last_release
from hiddenpop.study.study import Study


def triangulate_job(study: Study, earlier: Sequence[Job]) -> Job:
    sources = [job for job in earlier if job.target]
    released = released_with_other_data(study, earlier)
    targets = [
        {
            "target": target,
            "jobs": [job.id for job in sources if job.target == target],
            "released": released.get(target, {}),
            "experts": [row.model_dump() for row in study.experts_for(target)],
            "decisions": [row.model_dump() for row in study.decisions_for(target)],
            "outside": [row.model_dump() for row in study.other_estimates if row.target == target],
            "adults": area.adults if (area := study.area_for(target)) else None,
        }
        for target in study.targets
    ]
    settings = study.settings.model_dump(include={"consensus", "sspse", "level", "disclosure"})
    ingests = [job_id("ingest", survey.survey) for survey in study.surveys]
    return Job(
        step="triangulate",
        spec={"targets": targets, "review": review_spec(study), **settings},
        after=[*(job.id for job in sources), *ingests],
    )


def results_job(study: Study, earlier: Sequence[Job]) -> Job:
    surveys = [
        {"survey": row.survey, **row.target._asdict(), "design": vars(study.layout(row))["design"]}
        for row in study.surveys
    ]
    cascades = [
        {"survey": sample, "indicator": name, "among": indicator.among}
        for sample, layout in study.sample_layouts.items()
        for name, indicator in layout.indicators.items()
    ]
    spec = {"surveys": surveys, "cascades": cascades, "manifest": build_manifest(study, earlier)}
    return Job(step="results", spec=spec, after=[job.id for job in earlier])


def report_job(study: Study) -> Job:
    fonts = sorted(study.root.glob("config/fonts/*.[oOtT][tT][fFcC]"))
    names = [font.relative_to(study.root).as_posix() for font in fonts]
    spec = {"fonts": names, "release": last_release(study.root)}
    return Job(step="report", spec=spec, files=names, after=["results"])
