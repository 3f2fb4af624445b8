"""The work of the plan jobs, which `hiddenpop plan` also does, outside the workflow."""

from dataclasses import replace
from typing import Any

import pandas as pd

from hiddenpop.pipeline.job import job_id
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.pipeline.work.cases import read_case
from hiddenpop.plan.belief import Belief
from hiddenpop.plan.designs import designs_from, usual_designs
from hiddenpop.plan.fieldwork import Enrolment, running_shares, running_size
from hiddenpop.plan.tables import design_tables
from hiddenpop.plan.value import Progress
from hiddenpop.study.plan import DesignSettings, NetworkSettings
from hiddenpop.study.rds import RdsSettings
from hiddenpop.study.rows import MultiplierRow
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.study.targets import Target
from hiddenpop.triangulate.cases import biases


def read_belief(job: RunningJob) -> Belief:
    """The target's consensus as the triangulation makes it, or its experts alone."""
    spec = job.spec
    cases = [read_case(job, told) for told in spec["targets"]]
    position = [case.target for case in cases].index(Target(*spec["target"]))
    learned = biases(cases, learns=spec["learns"])
    inputs = cases[position].inputs
    if spec["start"] == "experts":
        return Belief(replace(inputs, evidence=[], confidence=None), learned.overall, spec["level"])
    return Belief(inputs, learned.for_target[position], spec["level"])


def value_tables(
    job: RunningJob, belief: Belief, progress: Progress | None = None
) -> dict[str, pd.DataFrame]:
    designs = designs_from([DesignSettings(**each) for each in job.spec["designs"]])
    tables = design_tables(
        belief,
        designs or usual_designs(belief.today.estimate),
        rng=job.spec["seed"],
        **_simulation(job, progress),
    )
    target = Target(*job.spec["target"])._asdict()
    return {name: pd.DataFrame(target, table.index).join(table) for name, table in tables.items()}


def fieldwork_tables(job: RunningJob, progress: Progress | None = None) -> dict[str, pd.DataFrame]:
    spec = job.spec
    enrolment = Enrolment(
        job.read(job_id("ingest", spec["survey"]), "respondents"),
        RdsSettings(**spec["rds"]),
        spec["population_size"],
        spec["block"],
        spec["seed"],
    )
    size = running_size(
        enrolment,
        read_belief(job),
        survey=spec["survey"],
        counts=[MultiplierRow(**row) for row in spec["multipliers"]],
        more=spec["more"],
        limits=DisclosureSettings(**spec["disclosure"]),
        error_model=spec["sspse"]["error_model"],
        **_simulation(job, progress),
    )
    shares = running_shares(enrolment, more=spec["more"], level=spec["level"])
    return {"fieldwork_sizes": size, "fieldwork_indicators": shares}


def _simulation(job: RunningJob, progress: Progress | None) -> dict[str, Any]:
    network = NetworkSettings(**job.spec["network"])
    return {"scenarios": job.spec["scenarios"], "network": network, "progress": progress}
