"""Review the whole study, and combine each target's evidence with its experts and decisions."""

from hiddenpop.pipeline.store import Store
from hiddenpop.steps.ingest.jobs import ingest_of
from hiddenpop.steps.samples.warnings import warning_table
from hiddenpop.steps.triangulate.cases import read_cases
from hiddenpop.steps.triangulate.jobs import Triangulate
from hiddenpop.steps.triangulate.review import review
from hiddenpop.triangulate import targets


def triangulate(job: Triangulate, store: Store) -> None:
    marks = {name: store.read(ingest_of(name), "marks").to_numpy().T for name in job.review.surveys}
    store.write({"warnings": warning_table(review(job.review, marks))})
    store.write(targets.triangulate(read_cases(store, job.weighing), job.weighing.consensus))
