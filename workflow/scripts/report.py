"""Write reports/ from the result tables."""

import json
from dataclasses import replace
from pathlib import Path

from hiddenpop.pipeline.files import ESTIMATES, HEADLINE, MANIFEST, REPORTS, as_json, remove
from hiddenpop.pipeline.releases.changes import changes_since, list_estimates
from hiddenpop.pipeline.releases.stored import Release, open_release
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.report.build import build_report, publish

# Files that an earlier report may have left.
MADE = ("tables/*.csv", "figures/*.svg", "report-volume-*.pdf")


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
    job.write_files(
        job.folder, {HEADLINE.name: as_json(built.headline), ESTIMATES.name: as_json(estimates)}
    )
    with job.in_public():
        job.write_files(REPORTS, built.files)
    for path in [path for pattern in MADE for path in REPORTS.glob(pattern)]:
        if path.as_posix() not in job.written:
            remove(path)


run_job(report)
