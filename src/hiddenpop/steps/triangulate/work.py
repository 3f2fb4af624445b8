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
    tables = targets.triangulate(read_cases(store, job.weighing), job.weighing.consensus)
    if "source" in (sizes := tables.get("sizes", {})):
        # The disclosure rules take a row's people to be its survey's, unless `source` names others.
        own = [name for sources in job.weighing.targets for name in sources.with_own_people]
        sizes["source"] = sizes["source"].where(sizes["source"].isin(own))
    store.write(tables)
