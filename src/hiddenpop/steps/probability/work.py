"""Weight one survey by its design, and estimate its indicators."""

from hiddenpop.pipeline.store import Store
from hiddenpop.steps.probability.jobs import DesignWeight
from hiddenpop.steps.samples.build import build_sample, reader
from hiddenpop.steps.samples.describe import own_doubts, write_indicators, write_sample


def design_weight(job: DesignWeight, store: Store) -> None:
    loaded = build_sample(job.sample, reader(store))
    write_indicators(job, store, loaded, doubts := own_doubts(loaded))
    write_sample(job, store, loaded, doubts)
