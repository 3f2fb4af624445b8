"""A job for each survey other than RDS, which weights it by its design."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.ingest.jobs import ingest_of
from hiddenpop.steps.samples.recipes import DesignRecipe, SampleJob, sample_recipe, shared_fields
from hiddenpop.study.study import Study

STAGE = Stage.WEIGHTS


class DesignWeight(SampleJob):
    step = "design_weight"
    sample: DesignRecipe


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[DesignWeight]:
    for recipe in (sample_recipe(study, survey.survey) for survey in study.surveys):
        if isinstance(recipe, DesignRecipe) and recipe.weighted_by:
            after = [ingest_of(survey) for survey in recipe.surveys]
            yield DesignWeight(sample=recipe, after=after, **shared_fields(study, recipe))
