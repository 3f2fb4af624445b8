"""Sum up one survey's own guesses at the size."""

from hiddenpop.pipeline.store import Store
from hiddenpop.size.crowd import crowd_evidence
from hiddenpop.size.stored import evidence_table
from hiddenpop.steps.crowd.jobs import Crowd
from hiddenpop.steps.ingest.jobs import ingest_of


def crowd(job: Crowd, store: Store) -> None:
    guesses = store.read(ingest_of(job.name), "respondents", ["crowd_guess"])["crowd_guess"]
    found = crowd_evidence(guesses, level=job.level, fewest=job.fewest)
    store.write({"evidence": evidence_table(found)}, survey=job.name)
