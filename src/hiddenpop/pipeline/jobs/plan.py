"""The jobs of the `plan` section. Costs, budget and goal touch only the ranking, which is quick."""

from collections.abc import Iterator
from typing import Any

from hiddenpop.pipeline.job import Job, job_id
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target


def jobs(study: Study, triangulation: Job) -> Iterator[Job]:
    if (plan := study.settings.plan) is None:
        return
    settings = study.settings
    told = {key: value for key, value in triangulation.spec.items() if key != "review"}
    learns = settings.consensus.learns

    def job(step: str, name: str, target: Target, start: str, **spec: Any) -> Job:
        """Other targets matter only through what they teach about the methods' biases."""
        cases = [case for case in told["targets"] if learns or case["target"] == target]
        if start == "experts" and not learns:
            cases = [case | {"jobs": [], "decisions": [], "outside": []} for case in cases]
        spec |= plan.model_dump(include={"scenarios", "network"})
        spec |= {"target": target, "start": start, "learns": learns, "seed": settings.seed}
        after = [each for case in cases for each in case["jobs"]]
        return Job(
            step=step,
            name=name,
            spec={**told, "targets": cases, **spec},
            after=[job_id("ingest", name), *after] if "survey" in spec else after,
        )

    valued = [
        job("plan", str(target), target, plan.start, designs=[d.model_dump() for d in designs])
        for target, designs in plan.candidates(study.targets).items()
    ]
    yield from valued
    if valued:
        spec = plan.model_dump(include={"costs", "budget", "goal"})
        yield Job(step="plan_ranking", spec=spec, after=[each.id for each in valued])
    for survey in map(study.survey, dict.fromkeys(plan.fieldwork)):
        yield job(
            "plan_fieldwork",
            survey.survey,
            survey.target,
            "consensus",
            survey=survey.survey,
            more=plan.more,
            rds=settings.rds.model_dump(mode="json"),
            population_size=study.expert_median(survey.target),
            multipliers=[row.model_dump() for row in study.multipliers_for(survey.survey)],
            block=settings.disclosure.withhold_below,
        )
