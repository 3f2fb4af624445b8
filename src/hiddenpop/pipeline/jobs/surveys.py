"""The jobs of each survey: reading it and, for RDS, weighting it and fitting SS-PSE."""

from collections.abc import Iterator, Mapping

from hiddenpop.pipeline.job import Job, job_id
from hiddenpop.study.layouts import Indicator
from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.study import Study
from hiddenpop.study.surveys import SurveyFile


def ingest_jobs(study: Study) -> Iterator[Job]:
    for survey in study.surveys:
        layout = study.layout(survey)
        yield Job(
            step="ingest",
            name=survey.survey,
            spec={
                "survey": survey.survey,
                "source": survey.model_dump(mode="json", include=set(SurveyFile.model_fields)),
                "layout": layout.model_dump(mode="json", exclude_defaults=True),
                "extra": {key: vars(each) for key, each in study.extra_variables(survey).items()},
            },
            files=survey.files,
            uses=[survey.key, f"setting layouts.{survey.layout}"],
        )


def rds_jobs(study: Study) -> Iterator[Job]:
    for survey in study.rds_surveys:
        yield _weight_job(study, survey)
        yield Job(
            step="sspse",
            name=survey.survey,
            spec={
                "survey": survey.survey,
                "error_model": study.settings.sspse.error_model,
                "level": study.settings.level,
            },
            after=[job_id("ingest", survey.survey)],
            uses=["setting sspse"],
            gives=[{"survey": survey.survey, "method": m} for m in ("sspse", "sspse_plain")],
            target=survey.target,
        )


def quantiles_of(indicators: Mapping[str, Indicator]) -> dict[str, list[float]]:
    return {name: each.quantiles for name, each in indicators.items() if each.quantiles}


def _weight_job(study: Study, survey: SurveyRow) -> Job:
    settings, name = study.settings, survey.survey
    multipliers = study.multipliers_for(name)
    return Job(
        step="weight",
        name=name,
        spec={
            "survey": name,
            "prior_origin": study.prior_origin(survey),
            "population_size": study.expert_median(survey.target),
            "rds": settings.rds.model_dump(mode="json"),
            "quantiles": quantiles_of(study.layout(survey).indicators),
            "multipliers": [row.model_dump() for row in multipliers],
            "block": settings.disclosure.withhold_below,
            "level": settings.level,
            "seed": settings.seed,
        },
        after=[job_id("ingest", name)],
        uses=[
            "setting rds",
            "setting seed",
            *(row.key for row in [*multipliers, *study.experts_for(survey.target)]),
        ],
        gives=[{"survey": name, "method": method} for method in (None, "multiplier", "crowd")],
        target=survey.target,
    )
