"""A job for each integration of a convenience sample with its reference."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.samples.recipes import (
    IntegrationRecipe,
    SampleJob,
    integration_recipe,
    shared_fields,
)
from hiddenpop.study.study import Study

STAGE = Stage.INTEGRATION


class Integrate(SampleJob):
    step = "analyse"
    sample: IntegrationRecipe
    methods: Sequence[str]
    lead: str
    withhold_below: int
    smallest_count: int


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[Integrate]:
    for name, integration in study.settings.integrations.items():
        recipe = integration_recipe(study, name, integration)
        yield Integrate(
            sample=recipe,
            methods=integration.methods,
            lead=integration.leading,
            withhold_below=study.settings.disclosure.withhold_below,
            smallest_count=study.settings.disclosure.smallest_count,
            after=[job for part in recipe.parts for job in part.after],
            **shared_fields(study, recipe),
        )
