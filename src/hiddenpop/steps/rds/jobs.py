"""A job for each RDS survey, which weights it."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.ingest.jobs import ingest_of
from hiddenpop.steps.samples.recipes import RdsRecipe, quantiles_of, sample_recipe
from hiddenpop.study.study import Study

STAGE = Stage.WEIGHTS


class Weight(Job):
    step = "weight"
    sample: RdsRecipe
    quantiles: dict[str, list[float]]
    block: int
    level: float


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Weight]:
    for survey in study.rds_surveys:
        recipe = sample_recipe(study, survey.survey)
        assert isinstance(recipe, RdsRecipe)
        yield Weight(
            name=survey.survey,
            sample=recipe,
            quantiles=quantiles_of(study.layout(survey).indicators),
            block=study.settings.disclosure.withhold_below,
            level=study.settings.level,
            after=[ingest_of(survey.survey)],
            uses=recipe.uses,
            gives=[{"survey": survey.survey, "method": None}],
            target=survey.target,
        )
