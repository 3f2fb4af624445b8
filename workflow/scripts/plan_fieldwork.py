"""Trace one survey's estimates through its enrolment, and look ahead."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.planning import fieldwork_tables


def fieldwork(job: RunningJob) -> None:
    job.write(fieldwork_tables(job), survey=job.spec["survey"])


run_job(fieldwork)
