"""Write reports/ and restricted/ from the result tables."""

import json
from dataclasses import replace
from pathlib import Path

from hiddenpop.pipeline.files import ESTIMATES, HEADLINE, MANIFEST, REPORTS, RESTRICTED, as_json
from hiddenpop.pipeline.releases.changes import changes_since, list_estimates
from hiddenpop.pipeline.releases.stored import Release, open_release
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.report.build import build_report, publish


def report(job: RunningJob) -> None:
    manifest = json.loads(MANIFEST.read_bytes())
    results = publish(
        {name: job.read("results", name) for name in job.tables_of("results")}, manifest
    )
    estimates = list_estimates(results.tables)
    if last := job.spec["release"]:
        since = changes_since(open_release(Path(), last["name"]), Release("", manifest, estimates))
        results = replace(results, since=since)
    built = build_report(results, drawn=job.recall(), fonts=[*map(Path, job.spec["fonts"])])

    job.remember(built.drawn)
    kept = {HEADLINE.name: as_json(built.headline), ESTIMATES.name: as_json(estimates)}
    job.write_files({REPORTS: built.files, RESTRICTED: built.restricted, job.folder: kept})


run_job(report)
