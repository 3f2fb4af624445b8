"""Estimate one hidden group's size by network scale-up."""

from hiddenpop.pipeline.running import run_job
from hiddenpop.pipeline.work.scale_up import estimate_group

run_job(estimate_group)
