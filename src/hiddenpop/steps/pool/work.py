"""Join weighted samples into one pool, and estimate its indicators."""

from hiddenpop.notes.study import StudyNote
from hiddenpop.pipeline.store import Store
from hiddenpop.steps.pool.jobs import CompositeWeight
from hiddenpop.steps.samples.build import build_pool, load_sample
from hiddenpop.steps.samples.describe import own_doubts, write_indicators, write_sample
from hiddenpop.weights.pooling import PooledSample


def composite_weight(job: CompositeWeight, store: Store) -> None:
    loaded = build_pool(job.sample, [load_sample(store, part) for part in job.sample.parts])
    doubts = own_doubts(loaded)
    for survey, weighting in job.diagnosed.items():
        rows = store.read(weighting, "indicators", ["indicator", "status"])
        for name in set(rows["indicator"][rows["status"] == "doubtful"]) & set(doubts):
            doubts[name] += (StudyNote.FAILED_IN_PART(survey=survey),)
    write_indicators(job, store, loaded, doubts)
    write_sample(job, store, loaded, doubts)
    assert isinstance(loaded.sample, PooledSample)
    store.write({"pools": loaded.sample.table}, pool=job.name)
