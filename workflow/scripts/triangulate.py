"""Review the whole study, and combine each target's evidence with its experts and decisions."""

import numpy as np

from hiddenpop.pipeline.files import PROCESSED
from hiddenpop.pipeline.job import job_id
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.cases import read_case
from hiddenpop.pipeline.work.review import MARKS, review
from hiddenpop.pipeline.work.warnings import warning_table
from hiddenpop.study.settings import ConsensusSettings
from hiddenpop.triangulate.targets import triangulate


def combine(job: RunningJob) -> None:
    surveys = job.spec["review"]["surveys"]
    marks = {name: np.load(PROCESSED / job_id("ingest", name) / MARKS) for name in surveys}
    warnings = warning_table(review(job.spec["review"], marks))
    cases = [read_case(job, told) for told in job.spec["targets"]]
    tables = triangulate(cases, ConsensusSettings(**job.spec["consensus"]))
    job.write(tables | {"warnings": warnings})


run_job(combine)
