"""Estimate one target's size from who is on which list."""

from dataclasses import replace
from pathlib import Path

from hiddenpop.disclosure.noise import keys_of_counts
from hiddenpop.errors import located
from hiddenpop.ingest.captures import read_lists
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.warnings import warning_table
from hiddenpop.size.captures.estimate import capture_recapture
from hiddenpop.size.captures.results import capture_tables
from hiddenpop.size.stored import evidence_table
from hiddenpop.study.targets import Target


def captures(job: RunningJob) -> None:
    spec = job.spec
    lists = read_lists(Path(), **spec["reading"])
    with located(spec["reading"]["file"]):
        found = capture_recapture(
            lists.histories, lists.counts, level=spec["level"], rng=spec["seed"], source=job.id
        )
    evidence = [replace(each, doubts=each.doubts + lists.doubts) for each in found.evidence]
    job.write({"evidence": evidence_table(evidence)}, survey=spec["survey"])
    about = ", ".join(filter(None, [str(Target(*spec["target"])), spec["survey"]]))
    warnings = (*lists.doubts, *found.table.notes)
    job.write({"warnings": warning_table((about, text) for text in warnings)})
    job.write({"noise_keys": keys_of_counts(found.table.counts)}, survey=job.id)
    tables = {name: table.assign(source=job.id) for name, table in capture_tables(found).items()}
    job.write(tables, **Target(*spec["target"])._asdict(), survey=spec["survey"] or None)


run_job(captures)
