"""Fit SS-PSE to one RDS survey, with imputed visibility and plain."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.size.sspse.survey import sspse_tables


def sspse(job: RunningJob) -> None:
    [ingest] = job.after
    respondents = job.read(ingest, "respondents", ["report", "order", "seed"])
    ordered_by = job.read(ingest, "surveys")["ordered_by"].item()
    job.write(
        sspse_tables(respondents, ordered_by=ordered_by, **job.spec), survey=job.spec["survey"]
    )


run_job(sspse)
