"""Estimate one target's size from the overlap of two RDS surveys."""

from hiddenpop.ingest.sources import in_file
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.size.recapture import recapture_tables


def recapture(job: RunningJob) -> None:
    spec, (first, second) = job.spec, job.after
    respondents = job.read(second, "respondents")
    answers = respondents[spec.pop("column")]
    with in_file(f"config/config.yaml: 'recaptures', for {spec['first']} and {spec['second']}"):
        tables = recapture_tables(
            job.read(first, "surveys")["n"].item(), respondents, answers, **spec
        )
    job.write(tables, survey=spec["second"])


run_job(recapture)
