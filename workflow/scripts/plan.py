"""Simulate one target's candidate designs, unless what they start from is as it was."""

import pandas as pd

from hiddenpop.pipeline.files import as_json, digest
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.planning import read_belief, value_tables


def plan(job: RunningJob) -> None:
    belief = read_belief(job)
    asked = {key: job.spec[key] for key in ("target", "designs", "scenarios", "network", "seed")}
    key = digest(as_json([asked, belief.fingerprint()]))
    columns = job.recall().get(key) or {
        name: table.to_dict("list") for name, table in value_tables(job, belief).items()
    }
    job.remember({key: columns})
    job.write({name: pd.DataFrame(table) for name, table in columns.items()})


run_job(plan)
