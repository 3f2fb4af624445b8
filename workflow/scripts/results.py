"""Gather every job's tables, at full precision, beside the manifest."""

from hiddenpop.pipeline.files import MANIFEST, as_json
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.results import gather


def results(job: RunningJob) -> None:
    job.write(gather(job))
    job.write_files(job.folder, {MANIFEST.name: as_json(job.spec["manifest"])})


run_job(results)
