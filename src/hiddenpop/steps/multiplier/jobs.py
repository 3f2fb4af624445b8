"""A job for each sample that has multipliers, since their errors are correlated."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.samples.recipes import AnyRecipe, sample_recipe
from hiddenpop.study.analyses import target
from hiddenpop.study.rows import MultiplierRow
from hiddenpop.study.study import Study

STAGE = Stage.SIZE_FROM_ANSWERS


class Multipliers(Job):
    step = "multiplier"
    sample: AnyRecipe
    counts: list[MultiplierRow]
    level: float


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Multipliers]:
    for name in study.sample_layouts:
        if counts := study.multipliers_for(name):
            recipe = sample_recipe(study, name)
            yield Multipliers(
                name=name,
                sample=recipe,
                counts=counts,
                level=study.settings.level,
                after=recipe.after,
                uses=[row.key for row in counts],
                gives=[{"survey": name, "method": "multiplier"}],
                target=target(study, name),
            )
