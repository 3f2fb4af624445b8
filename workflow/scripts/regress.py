"""Fit one regression, by every method that its sample allows."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.analyses import regress
from hiddenpop.pipeline.work.samples import reader


def main(job: RunningJob) -> None:
    job.write(regress(job.spec, reader(job)), regression=job.spec["name"])


run_job(main)
