"""Gather every job's tables, at full precision, beside the manifest."""

from hiddenpop.pipeline.files import MANIFEST, as_json
from hiddenpop.pipeline.running import RunningJob, as_parquet, run_job
from hiddenpop.pipeline.work.results import gather


def results(job: RunningJob) -> None:
    manifest = {MANIFEST.name: as_json(job.spec["manifest"])}
    job.write_files({job.folder: as_parquet(gather(job)) | manifest})


run_job(results)
