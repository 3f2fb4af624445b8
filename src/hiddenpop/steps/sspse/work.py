"""Fit SS-PSE to one RDS survey, with imputed visibility and plain."""

from hiddenpop.pipeline.store import Store
from hiddenpop.size.sspse.survey import sspse_tables
from hiddenpop.steps.ingest.jobs import ingest_of
from hiddenpop.steps.sspse.jobs import Sspse


def sspse(job: Sspse, store: Store) -> None:
    tables = sspse_tables(
        store.read(ingest_of(job.name), "respondents", ["report", "order", "seed"]),
        survey=job.name,
        ordered_by=store.read(ingest_of(job.name), "surveys")["ordered_by"].item(),
        error_model=job.error_model,
        level=job.level,
    )
    store.write(tables, survey=job.name)
