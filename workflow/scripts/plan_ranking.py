"""Rank every target's designs, and share the budget between them."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.plan.advice import plan_tables
from hiddenpop.study.plan import Costs


def rank(job: RunningJob) -> None:
    starts, values = job.read_all("plan_starts"), job.read_all("plan_values")
    job.write(plan_tables(starts, values, **job.spec | {"costs": Costs(**job.spec["costs"])}))


run_job(rank)
