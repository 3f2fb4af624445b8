"""A job for each pool, which gives its respondents composite weights."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.samples.recipes import (
    PoolRecipe,
    SampleJob,
    pool_recipe,
    rds_weighting,
    shared_fields,
)
from hiddenpop.study.study import Study

STAGE = Stage.COMPOSITE_WEIGHTS


class CompositeWeight(SampleJob):
    step = "composite_weight"
    sample: PoolRecipe
    diagnosed: dict[str, str]
    """Its RDS surveys, each with the job whose diagnostics bear on the pool too."""


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[CompositeWeight]:
    recipes = [pool_recipe(study, *named) for named in study.settings.pools.items()]
    for recipe in sorted(recipes, key=_depth):
        diagnosed = rds_weighting(study, recipe.name)
        yield CompositeWeight(
            sample=recipe,
            diagnosed=diagnosed,
            after=[*(job for part in recipe.parts for job in part.after), *diagnosed.values()],
            **shared_fields(study, recipe),
        )


def _depth(recipe: PoolRecipe) -> int:
    inner = (part for part in recipe.parts if isinstance(part, PoolRecipe))
    return 1 + max(map(_depth, inner), default=0)
