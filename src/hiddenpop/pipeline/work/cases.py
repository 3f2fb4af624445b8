"""One target's case, from what a job was told and the evidence that earlier jobs wrote."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from hiddenpop.disclosure.evidence import protect_evidence
from hiddenpop.disclosure.noise import Noise
from hiddenpop.disclosure.revisions import is_revised
from hiddenpop.pipeline.releases.stored import kept_table
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.outside import outside_evidence
from hiddenpop.size.stored import read_evidence
from hiddenpop.study.rows import DecisionRow
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.study.targets import Target
from hiddenpop.triangulate.cases import Case
from hiddenpop.triangulate.experts import Expert


def read_case(job: RunningJob, told: dict[str, Any]) -> Case:
    level = job.spec["level"]
    doubts = dict(job.read_all("survey_doubts", told["jobs"]).itertuples(index=False))
    found = [
        replace(each, doubts=(*each.doubts, doubts[each.survey])) if each.survey in doubts else each
        for each in read_evidence(job.read_all("evidence", told["jobs"]))
    ]
    pools = job.read_all("pools", told["jobs"])
    holder = {row.survey: row.pool for row in pools.itertuples()}
    found = [replace(each, pool=_outermost(each.survey, holder) or each.pool) for each in found]
    limits, keys = (
        DisclosureSettings(**job.spec["disclosure"]),
        job.read_all("noise_keys", told["jobs"]),
    )
    noise, revised = Noise(keys, limits), _revised(job, told, found, keys, limits)
    exact = dict(enumerate(found))
    found = [
        protect_evidence(each, noise, source=_name(each), level=level, is_revised=at in revised)
        for at, each in exact.items()
    ]
    exact = {at: each for at, each in exact.items() if each.likelihood is not found[at].likelihood}
    found += [
        outside_evidence(
            row["label"],
            row["estimate"],
            row["lower"],
            row["upper"],
            interval_level=row["level"],
            level=level,
        )
        for row in told["outside"]
    ]
    return Case(
        target=Target(*told["target"]),
        found=found,
        exact=exact,
        revised=revised,
        variants=read_evidence(job.read_all("variants", told["jobs"])),
        experts=[Expert.of(row) for row in told["experts"]],
        decisions=[DecisionRow(**row) for row in told["decisions"]],
        adults=told["adults"],
        prior_kind=job.spec["sspse"]["prior"],
        level=level,
    )


def _name(evidence: Evidence) -> str:
    """The name of the noise keys of the people behind it."""
    return evidence.source if evidence.source.startswith("captures/") else evidence.survey


def _revised(
    job: RunningJob,
    told: dict[str, Any],
    found: list[Evidence],
    keys: pd.DataFrame,
    limits: DisclosureSettings,
) -> set[int]:
    """A release whose noise keys are not at hand is taken to have had nearly the same people."""
    writers = (
        [name for name in told["jobs"] for _ in range(len(job.read_all("evidence", [name])))]
        if told["released"]
        else []
    )
    return {
        position
        for position, (each, writer) in enumerate(zip(found, writers, strict=False))
        for release in told["released"].get(writer, ())
        if (released := kept_table(Path(), release, "noise_keys")) is None
        or is_revised(
            keys[keys["survey"] == _name(each)], released, f"indicator:{each.label}", limits
        )
    }


def _outermost(survey: str, holder: dict[str, str]) -> str:
    pool = holder.get(survey, "")
    return pool and (_outermost(pool, holder) or pool)
