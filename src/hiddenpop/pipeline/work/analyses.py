"""The work of the analyse and regress jobs."""

import pandas as pd

from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.errors import located, setting
from hiddenpop.indicators.exposure import merge_bands
from hiddenpop.indicators.regression.study import regression_tables
from hiddenpop.indicators.table import indicator_table
from hiddenpop.indicators.weighted import describe_sample, sample_tables, with_status
from hiddenpop.pipeline.job import job_id
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.pipeline.work.samples import (
    UNWEIGHTED,
    LoadedSample,
    Reader,
    Spec,
    build_integration,
    build_sample,
    load_sample,
    reader,
)
from hiddenpop.study.sample_layouts import OutcomeBasedLayout
from hiddenpop.study.sample_settings import Regression
from hiddenpop.weights.pooling import PooledSample

Tables = dict[str, pd.DataFrame]
Doubts = dict[str, tuple[str, ...]]


def analyse(job: RunningJob) -> tuple[LoadedSample, Doubts, Tables]:
    """The job's sample, the doubts about each of its indicators, and its result tables."""
    spec = job.spec
    if spec["integration"]:
        loaded, tables = _integration(job)
        doubts = _doubts(job, loaded)
    else:
        loaded = load_sample(job, spec["sample"])
        doubts = _doubts(job, loaded)
        tables = sample_tables(
            loaded.sample,
            loaded.respondents,
            estimator="naive" if loaded.doubt == UNWEIGHTED else "design",
            level=spec["level"],
            quantiles=spec["quantiles"],
            doubts=doubts,
        )
    tables["samples"] = describe_sample(loaded.sample).assign(doubt=loaded.doubt)
    if isinstance(loaded.sample, PooledSample):
        tables["pools"] = loaded.sample.table
    tables["noise_keys"] = noise_keys(loaded.respondents)
    tables["weights"] = pd.DataFrame({"weight": loaded.sample.weights})
    return loaded, doubts, tables


def _integration(job: RunningJob) -> tuple[LoadedSample, Tables]:
    spec = job.spec
    options = {key: value for key, value in spec["integration"].items() if value}
    loaded, found = build_integration(spec["sample"], reader(job), level=spec["level"], **options)
    comparison = found.comparison
    comparison = comparison.assign(n=comparison[["sample_n", "reference_n"]].min(axis=1))
    balance = found.balance[["covariate", "level", "estimator", "before", "after"]]
    tables = {
        "indicators": found.indicators,
        "covariates": comparison,
        "balance": balance.merge(comparison[["covariate", "level", "n", "fewest"]]),
        "overlap": merge_bands(found.overlap, spec["smallest_count"]).assign(
            n=comparison["n"].max()
        ),
    }
    if spec["quantiles"]:
        weighted = indicator_table(
            loaded.sample,
            loaded.respondents,
            estimator=spec["sample"]["weighting"],
            level=spec["level"],
            quantiles=spec["quantiles"],
        )
        quantiles = with_status(weighted[weighted["statistic"] == "quantile"], _doubts(job, loaded))
        tables["indicators"] = pd.concat([found.indicators, quantiles], ignore_index=True)
    return loaded, tables | ({} if found.imputed is None else {"imputed": found.imputed})


def _doubts(job: RunningJob, loaded: LoadedSample) -> Doubts:
    """The sample's own doubt, and the failed diagnostics of any RDS surveys in it."""
    keys = loaded.respondents.filter(regex="^indicator:")
    doubts = {key.partition(":")[2]: tuple(filter(None, [loaded.doubt])) for key in keys}
    for survey in job.spec["rds_surveys"]:
        rows = job.read(job_id("weight", survey), "indicators", ["indicator", "status"])
        for name in set(rows["indicator"][rows["status"] == "doubtful"]) & set(doubts):
            doubts[name] += (f"This failed a check in {survey}; see that survey's diagnostics.",)
    return doubts


def regress(spec: Spec, read: Reader) -> Tables:
    loaded, regression = build_sample(spec["sample"], read), Regression(**spec["regression"])
    drawn_by = OutcomeBasedLayout(**spec["sample"]["layout"]) if spec["by_outcome"] else None
    with located(setting(f"regressions.{spec['name']}")):
        tables = regression_tables(
            regression,
            loaded.sample,
            loaded.respondents,
            spec["columns"],
            drawn_by=drawn_by,
            smallest_count=spec["smallest_count"],
            level=spec["level"],
            rng=spec["seed"],
        )
    if loaded.doubt and not drawn_by:
        rows = tables["regressions"]
        method = "naive" if loaded.doubt == UNWEIGHTED else rows["method"]
        notes = (loaded.doubt + " " + rows["note"]).str.strip()
        tables["regressions"] = rows.assign(method=method, note=notes)
    return {name: table.assign(source=spec["sample"]["name"]) for name, table in tables.items()}
