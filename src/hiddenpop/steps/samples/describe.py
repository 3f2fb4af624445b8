"""What is written of every sample other than an RDS survey."""

import pandas as pd

from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.indicators.weighted import describe_sample, sample_tables
from hiddenpop.notes.study import StudyNote
from hiddenpop.pipeline.store import Store
from hiddenpop.steps.samples.build import LoadedSample
from hiddenpop.steps.samples.doubts import Doubts, doubt_table
from hiddenpop.steps.samples.recipes import SampleJob
from hiddenpop.steps.samples.warnings import warning_table


def own_doubts(loaded: LoadedSample) -> Doubts:
    """The sample's doubts, for each of its indicators."""
    keys = loaded.respondents.filter(regex="^indicator:")
    return {key.partition(":")[2]: loaded.doubts for key in keys}


def write_indicators(job: SampleJob, store: Store, loaded: LoadedSample, doubts: Doubts) -> None:
    tables = sample_tables(
        loaded.sample,
        loaded.respondents,
        estimator="design" if loaded.is_weighted else "naive",
        level=job.level,
        quantiles=job.quantiles,
        doubts=doubts,
    )
    store.write(tables, survey=job.name)


def write_sample(job: SampleJob, store: Store, loaded: LoadedSample, doubts: Doubts) -> None:
    tables = {
        "samples": describe_sample(loaded.sample, loaded.doubts),
        "noise_keys": noise_keys(loaded.respondents),
        "weights": pd.DataFrame({"weight": loaded.sample.weights}),
    }
    store.write(tables, survey=job.name)
    warnings = [(job.name, StudyNote.LONE_STRATA())] if loaded.sample.lone_strata else []
    store.write({"indicator_doubts": doubt_table(doubts), "warnings": warning_table(warnings)})
