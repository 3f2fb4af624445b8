"""A job for each regression."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.regression.settings import RegressionKeys, drawn_by_outcome
from hiddenpop.steps.samples.recipes import AnyRecipe, sample_recipe
from hiddenpop.study.analyses import column_keys
from hiddenpop.study.sample_layouts import OutcomeBasedLayout
from hiddenpop.study.sample_settings import Regression
from hiddenpop.study.study import Study

STAGE = Stage.ESTIMATES


class Regress(Job):
    step = "regress"
    sample: AnyRecipe
    regression: Regression
    columns: dict[str, str]
    drawn_by: OutcomeBasedLayout | None
    smallest_count: int
    level: float
    seed: int


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Regress]:
    settings = study.settings
    for name, regression in settings.of(RegressionKeys).regressions.items():
        recipe = sample_recipe(study, regression.survey)
        yield Regress(
            name=name,
            sample=recipe,
            regression=regression,
            columns=column_keys(study, regression.survey, regression),
            drawn_by=drawn_by_outcome(study, regression),
            smallest_count=settings.disclosure.smallest_count,
            level=settings.level,
            seed=settings.seed,
            after=recipe.after,
            uses=[*recipe.uses, f"setting regressions.{name}", "setting seed"],
            gives=[{"regression": name}],
        )
