"""Rank every target's designs, and share the budget between them."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.plan.advice import plan_tables
from hiddenpop.study.plan import Costs


def rank(job: RunningJob) -> None:
    starts, values = job.read_all("plan_starts"), job.read_all("plan_values")
    costs, budget, goal = Costs(**job.spec["costs"]), job.spec["budget"], job.spec["goal"]
    job.write(plan_tables(starts, values, costs=costs, budget=budget, goal=goal))


run_job(rank)
