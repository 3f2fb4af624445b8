"""One target's case, from what a job was told and the evidence that earlier jobs wrote."""

from dataclasses import replace
from typing import Any

from hiddenpop.pipeline.running import RunningJob
from hiddenpop.size.outside import outside_evidence
from hiddenpop.size.stored import read_evidence
from hiddenpop.study.rows import DecisionRow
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
        variants=read_evidence(job.read_all("variants", told["jobs"])),
        experts=[Expert.of(row) for row in told["experts"]],
        decisions=[DecisionRow(**row) for row in told["decisions"]],
        adults=told["adults"],
        prior_kind=job.spec["sspse"]["prior"],
        level=level,
    )


def _outermost(survey: str, holder: dict[str, str]) -> str:
    pool = holder.get(survey, "")
    return pool and (_outermost(pool, holder) or pool)
