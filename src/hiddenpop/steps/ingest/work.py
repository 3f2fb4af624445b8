"""Read one survey's files into a typed table of respondents, and list what was noticed."""

from pathlib import Path

import pandas as pd

from hiddenpop.ingest.repeated import marks
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.pipeline.store import Store
from hiddenpop.steps.ingest.jobs import Ingest
from hiddenpop.steps.samples.warnings import warning_table


def ingest(job: Ingest, store: Store) -> None:
    found = ingest_survey(Path(), job.source, job.layout, job.extra)
    people = found.respondents
    facts: dict[str, object] = {"n": len(people)}
    tables = {"findings": found.findings}
    if "wave" in people:
        tables["trees"] = people[["recruiter", "wave"]]
        facts |= {"seeds": people["chain"].nunique(), "waves": people["wave"].max()}
        facts["ordered_by"] = found.ordered_by
    store.write({"surveys": pd.DataFrame([facts]), **tables}, survey=job.name)
    places, answers = marks(Path(), job.source, found.rows, people)
    store.write(
        {
            "respondents": people,
            "marks": pd.DataFrame({"place": places, "answers": answers}),
            "warnings": warning_table((job.name, note) for note in found.warnings),
        }
    )
