"""Combine each target's evidence with its experts and decisions."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.cases import read_case
from hiddenpop.study.settings import ConsensusSettings
from hiddenpop.triangulate.targets import triangulate


def combine(job: RunningJob) -> None:
    cases = [read_case(job, told) for told in job.spec["targets"]]
    job.write(triangulate(cases, ConsensusSettings(**job.spec["consensus"])))


run_job(combine)
