"""Estimate one target's size from the overlap of two RDS surveys."""

from hiddenpop.errors import located, setting
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.size.recapture import recapture_tables


def recapture(job: RunningJob) -> None:
    spec, (first, second, *_) = job.spec, job.after
    respondents = job.read(second, "respondents")
    answers = respondents[spec.pop("column")]
    first_size = job.read(first, "surveys")["n"].item()
    is_divided = not job.read_all("survey_doubts").empty
    with located(f"{setting('recaptures')}, for {spec['first']} and {spec['second']}"):
        tables = recapture_tables(first_size, respondents, answers, is_divided=is_divided, **spec)
    job.write(tables, survey=spec["second"])


run_job(recapture)
