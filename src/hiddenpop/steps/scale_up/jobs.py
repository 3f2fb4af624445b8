"""A job for each hidden group, so that one group's factors rerun no other."""

from collections.abc import Iterator, Sequence

from hiddenpop.pipeline.job import Job, Stage
from hiddenpop.steps.samples.recipes import AnyRecipe, rds_weighting, sample_recipe
from hiddenpop.steps.scale_up.settings import ScaleUpKeys, hidden_target
from hiddenpop.study.scale_up import HiddenGroup, ScaleUp, ScaleUpQuestions
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target

STAGE = Stage.ESTIMATES


class ScaleUpGroup(Job):
    step = "scale_up"
    target: Target
    key: str
    """Its entry under `scale_up`."""
    general: AnyRecipe
    members: AnyRecipe | None
    """The sample of the group itself that gives its visibility."""
    questions: ScaleUpQuestions
    known: dict[str, float]
    column: str
    group: HiddenGroup
    writes_checks: bool
    """The checks are the same for all of a survey's groups, so only one job keeps them."""
    smallest_count: int
    level: float


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[ScaleUpGroup]:
    for key, each in study.settings.of(ScaleUpKeys).scale_up.items():
        yield from (_job(study, key, each, column) for column in sorted(each.hidden))


def _job(study: Study, key: str, settings: ScaleUp, column: str) -> ScaleUpGroup:
    group, target = settings.hidden[column], hidden_target(study, settings, column)
    own = group.visibility.survey if group.visibility else None
    general = sample_recipe(study, settings.survey)
    members = sample_recipe(study, own) if own else None
    recipes = [general, members] if members else [general]
    fields = [*(name for name in ScaleUp.model_fields if name != "hidden"), f"hidden.{column}"]
    return ScaleUpGroup(
        name=f"{key} / {column}",
        key=key,
        general=general,
        members=members,
        questions=settings,
        known=settings.known_sizes(study.root),
        column=column,
        group=group,
        writes_checks=column == min(settings.hidden),
        smallest_count=study.settings.disclosure.smallest_count,
        level=study.settings.level,
        files=[settings.known] if isinstance(settings.known, str) else [],
        after=[
            *(job for recipe in recipes for job in recipe.after),
            *rds_weighting(study, own or "").values(),
        ],
        uses=[
            *(f"setting scale_up.{key}.{name}" for name in fields),
            *(use for recipe in recipes for use in recipe.uses),
        ],
        gives=[{**target._asdict(), "survey": settings.survey, "method": "scale_up"}],
        target=target,
    )
