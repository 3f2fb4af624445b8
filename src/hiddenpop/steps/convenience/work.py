"""Adjust one convenience sample to its reference, by every method that is asked for."""

import pandas as pd

from hiddenpop.indicators.exposure import merge_bands
from hiddenpop.indicators.integration.integrate import METHODS
from hiddenpop.indicators.rows import with_status
from hiddenpop.indicators.table import indicator_table
from hiddenpop.pipeline.store import Store
from hiddenpop.steps.convenience.jobs import Integrate
from hiddenpop.steps.samples.build import build_integration, load_sample
from hiddenpop.steps.samples.describe import own_doubts, write_sample


def analyse(job: Integrate, store: Store) -> None:
    loaded, found = build_integration(
        job.sample,
        [load_sample(store, part) for part in job.sample.parts],
        methods=job.methods or METHODS,
        lead=job.lead,
        fewest=job.withhold_below,
        level=job.level,
    )
    doubts, comparison = own_doubts(loaded), found.comparison
    comparison = comparison.assign(n=comparison[["sample_n", "reference_n"]].min(axis=1))
    balance = found.balance[["covariate", "level", "estimator", "before", "after"]]
    tables = {
        "indicators": found.indicators,
        "covariates": comparison,
        "balance": balance.merge(comparison[["covariate", "level", "n", "fewest"]]),
        "overlap": merge_bands(found.overlap, job.smallest_count).assign(n=comparison["n"].max()),
    }
    if job.quantiles:
        weighted = indicator_table(
            loaded.sample,
            loaded.respondents,
            estimator=job.sample.weighting,
            level=job.level,
            quantiles=job.quantiles,
        )
        quantiles = with_status(weighted[weighted["statistic"] == "quantile"], doubts)
        tables["indicators"] = pd.concat([found.indicators, quantiles], ignore_index=True)
    if found.imputed is not None:
        tables["imputed"] = found.imputed
    store.write(tables, survey=job.name)
    write_sample(job, store, loaded, doubts)
