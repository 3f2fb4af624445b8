"""The jobs of surveys other than RDS, and of pools, integrations and regressions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hiddenpop.pipeline.job import Job, job_id
from hiddenpop.pipeline.jobs.surveys import quantiles_of
from hiddenpop.study import analyses
from hiddenpop.study.layouts import RdsLayout
from hiddenpop.study.sample_layouts import OutcomeBasedLayout
from hiddenpop.study.study import Study


@dataclass(frozen=True)
class Recipe:
    """How a job rebuilds a weighted sample: `work.samples.load_sample` takes the `spec`."""

    spec: dict[str, Any]
    after: list[str]
    uses: list[str]


def sample_recipe(study: Study, name: str) -> Recipe:
    """The recipe for any survey, pool or integration."""
    if pool := study.settings.pools.get(name):
        parts = [sample_recipe(study, part) for part in pool.surveys]
        sizes = analyses.population_sizes(study, pool)
        spec: dict[str, Any] = {
            "kind": "pool",
            "factors": pool.factors,
            "overlap": pool.overlap and {part: pool.overlap_column(part) for part in pool.surveys},
            "population_sizes": sizes,
        }
        from_experts = pool.surveys if sizes and not pool.population_sizes else []
        rows = [r for part in from_experts for r in study.experts_for(analyses.target(study, part))]
        return _joined(name, spec, parts, [f"setting pools.{name}", *(row.key for row in rows)])
    if integration := study.settings.integrations.get(name):
        sides = [integration.sample, integration.reference]
        indicators = study.sample_layouts[name].indicators
        spec = {
            "kind": "integration",
            "covariates": integration.covariates,
            "columns": [analyses.column_keys(study, side, integration) for side in sides],
            "among": {key: each.among for key, each in indicators.items() if each.among},
            "weighting": "ipw" if integration.lead == "ipw" else "calibration",
            "imputations": integration.imputations,
            "seed": study.settings.seed,
        }
        parts = [sample_recipe(study, side) for side in sides]
        return _joined(name, spec, parts, [f"setting integrations.{name}", "setting seed"])
    return _survey_recipe(study, name)


def _survey_recipe(study: Study, name: str) -> Recipe:
    survey, settings = study.survey(name), study.settings
    layout, uses = study.layout(survey), [survey.key, f"setting layouts.{survey.layout}"]
    if isinstance(layout, RdsLayout):
        spec = {
            "kind": "rds",
            "rds": settings.rds.model_dump(mode="json"),
            "population_size": study.expert_median(survey.target),
            "prior_origin": study.prior_origin(survey),
            "seed": settings.seed,
        }
        uses += ["setting rds", "setting seed", *(r.key for r in study.experts_for(survey.target))]
    else:
        given = layout.model_dump(mode="json", exclude_defaults=True)
        spec = {"kind": "survey", "layout_name": survey.layout, "layout": given}
    return Recipe({"name": name, **spec}, [job_id("ingest", name)], uses)


def _joined(name: str, spec: dict[str, Any], parts: Sequence[Recipe], uses: list[str]) -> Recipe:
    return Recipe(
        {"name": name, **spec, "parts": [part.spec for part in parts]},
        list(dict.fromkeys(job for part in parts for job in part.after)),
        list(dict.fromkeys([*uses, *(use for part in parts for use in part.uses)])),
    )


def jobs(study: Study) -> Iterator[Job]:
    rds = {survey.survey for survey in study.rds_surveys}
    for name, layout in study.sample_layouts.items():
        is_for_regressions = isinstance(layout, OutcomeBasedLayout) and not layout.indicators
        if name in study.settings.pools or not (name in rds or is_for_regressions):
            yield _analyse_job(study, name, rds)
    yield from (_regress_job(study, name) for name in study.settings.regressions)


def _analyse_job(study: Study, name: str, rds: set[str]) -> Job:
    settings, recipe = study.settings, sample_recipe(study, name)
    multipliers, asked = study.multipliers_for(name), analyses.indicators(study, name)
    integration = settings.integrations.get(name)
    checked = [survey.survey for survey in analyses.members(study, name) if survey.survey in rds]
    return Job(
        step="analyse",
        name=name,
        spec={
            "sample": recipe.spec,
            "integration": integration
            and integration.model_dump(include={"methods", "lead"})
            | {"fewest": settings.disclosure.withhold_below},
            "quantiles": quantiles_of(asked),
            "multipliers": [row.model_dump() for row in multipliers],
            "rds_surveys": checked,
            "smallest_count": settings.disclosure.smallest_count,
            "level": settings.level,
        },
        after=[*recipe.after, *(job_id("weight", survey) for survey in checked)],
        uses=[*recipe.uses, *(row.key for row in multipliers)],
        gives=[{"survey": name, "method": method} for method in (None, "multiplier")],
        target=analyses.target(study, name) if multipliers else None,
    )


def regression_spec(study: Study, name: str) -> dict[str, Any]:
    settings, regression = study.settings, study.settings.regressions[name]
    return {
        "name": name,
        "sample": sample_recipe(study, regression.survey).spec,
        "regression": regression.model_dump(),
        "columns": analyses.column_keys(study, regression.survey, regression),
        "by_outcome": bool(analyses.drawn_by_outcome(study, regression)),
        "smallest_count": settings.disclosure.smallest_count,
        "level": settings.level,
        "seed": settings.seed,
    }


def _regress_job(study: Study, name: str) -> Job:
    recipe = sample_recipe(study, study.settings.regressions[name].survey)
    return Job(
        step="regress",
        name=name,
        spec=regression_spec(study, name),
        after=recipe.after,
        uses=[*recipe.uses, f"setting regressions.{name}", "setting seed"],
        gives=[{"regression": name}],
    )
