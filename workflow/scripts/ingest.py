"""Read one survey's files into a typed table of respondents, and list what was noticed."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from hiddenpop.ingest.repeated import marks
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.pipeline.running import RunningJob, as_parquet, run_job
from hiddenpop.pipeline.work.review import MARKS
from hiddenpop.pipeline.work.warnings import warning_table
from hiddenpop.study.designs import read_layout
from hiddenpop.study.layouts import Variable
from hiddenpop.study.surveys import SurveyFile


def ingest(job: RunningJob) -> None:
    spec = job.spec
    extra = {key: Variable(**variable) for key, variable in spec["extra"].items()}
    source = SurveyFile(**spec["source"])
    found = ingest_survey(Path(), source, read_layout(spec["layout"]), extra)
    people = found.respondents
    facts: dict[str, object] = {"n": len(people)}
    tables = {"findings": found.findings}
    if "wave" in people:
        tables["trees"] = people[["recruiter", "wave"]]
        facts |= {"seeds": people["chain"].nunique(), "waves": people["wave"].max()}
        facts["ordered_by"] = found.ordered_by
    warnings = warning_table((spec["survey"], text) for text in found.warnings)
    np.save(saved := BytesIO(), marks(Path(), source, found.rows, people))
    files = as_parquet({"respondents": people, "warnings": warnings}) | {MARKS: saved.getvalue()}
    files |= as_parquet({"surveys": pd.DataFrame([facts]), **tables}, survey=spec["survey"])
    job.write_files({job.folder: files})


run_job(ingest)
