"""Read one survey's files into a typed table of respondents, and list what was noticed."""

from pathlib import Path

import pandas as pd

from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.study.designs import read_layout
from hiddenpop.study.layouts import Variable
from hiddenpop.study.surveys import SurveyFile


def ingest(job: RunningJob) -> None:
    spec = job.spec
    extra = {key: Variable(**variable) for key, variable in spec["extra"].items()}
    found = ingest_survey(Path(), SurveyFile(**spec["source"]), read_layout(spec["layout"]), extra)
    people = found.respondents
    facts: dict[str, object] = {"n": len(people)}
    tables = {"findings": found.findings}
    if "wave" in people:
        tables["trees"] = people[["recruiter", "wave"]]
        facts |= {"seeds": people["chain"].nunique(), "waves": people["wave"].max()}
        facts["ordered_by"] = found.ordered_by
    job.write({"respondents": people})
    job.write({"surveys": pd.DataFrame([facts]), **tables}, survey=spec["survey"])


run_job(ingest)
