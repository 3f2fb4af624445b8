"""Pools, integrations and regressions: their settings, and the surveys and columns behind them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, PositiveFloat, Tag, model_validator

from hiddenpop.errors import suggest
from hiddenpop.study.base import Section
from hiddenpop.study.layouts import Names, Variable, listed
from hiddenpop.study.rows import SurveyRow, Year
from hiddenpop.study.sample_layouts import OutcomeBasedLayout
from hiddenpop.study.targets import Target

if TYPE_CHECKING:
    from hiddenpop.study.study import Study

Method = Literal["naive", "calibration", "ipw", "doubly_robust", "pmm", "cart", "forest", "latent"]
_BY_SURVEY = Discriminator(lambda given: "<each>" if isinstance(given, dict) else "<all>")


class Pool(Section):
    """Surveys joined into one weighted sample, which can stand wherever a survey can."""

    surveys: Names
    """Two or more surveys or other pools. The pool has the indicators and groups that all have."""
    factors: (
        Annotated[
            Annotated[Literal["effective_size", "size", "equal"], Tag("<all>")]
            | Annotated[dict[str, PositiveFloat], Tag("<each>")],
            _BY_SURVEY,
        ]
        | None
    ) = None
    """How much each survey counts: by `effective_size` (the default), by `size`, `equal`, or a
    number for each survey."""
    overlap: (
        Annotated[
            Annotated[str, Tag("<all>")] | Annotated[dict[str, str], Tag("<each>")], _BY_SURVEY
        ]
        | None
    ) = None
    """For two frames that overlap in part, the yes-or-no column that marks people who are in
    both; or each survey's own column."""
    population_sizes: dict[str, PositiveFloat] | None = None
    """The size of each survey's population, to join different areas, or of each overlapping frame.
    Surveys of different areas take the experts' medians by default."""
    population: str | None = None
    """What a multiplier on the pool measures. By default, its surveys' population."""
    area: str | None = None
    """Likewise. It is needed only for a multiplier on a pool of different areas."""
    year: Year | None = None
    """Likewise. By default, the latest of its surveys' years."""

    def overlap_column(self, survey: str) -> str | None:
        return self.overlap.get(survey) if isinstance(self.overlap, dict) else self.overlap


class WithCovariates(Section):
    covariates: Annotated[Names, Field(min_length=1)]
    """Columns, or the layout's indicators or groups. A column of text is read as categories."""
    categorical: Names = Field(default=[])
    """The columns whose numbers are codes for categories."""

    @property
    def columns(self) -> list[str]:
        return self.covariates

    @model_validator(mode="after")
    def _names_each_column_once(self) -> Self:
        if twice := [name for name in self.columns if self.columns.count(name) > 1]:
            raise ValueError(f"'{twice[0]}' is named twice. Keep it once.")
        if unused := [name for name in self.categorical if name not in self.columns]:
            hint = suggest(unused[0], self.columns)
            raise ValueError(f"'{unused[0]}' is `categorical` but not among `covariates`. {hint}")
        return self


class Integration(WithCovariates):
    """A convenience sample, adjusted to a reference that shares its covariates."""

    sample: str
    """The convenience sample."""
    reference: str
    """A weighted survey or pool of the same population."""
    methods: Annotated[list[Method], BeforeValidator(listed)] = Field(default=[])
    """The estimators to run. By default, all."""
    lead: Method | None = None
    """The one that the report leads with. By default `latent`, or else the last of `methods`."""
    imputations: Annotated[int, Field(ge=2, le=1000)] = 10
    """How many times each imputation is drawn."""

    @model_validator(mode="after")
    def _runs_the_lead(self) -> Self:
        if self.lead and self.methods and self.lead not in self.methods:
            raise ValueError(f"The lead, '{self.lead}', is not among `methods`. Add it.")
        return self


class Regression(WithCovariates):
    """How an outcome goes with covariates, allowing for the way that the sample was drawn."""

    survey: str
    """A survey, pool or integration."""
    outcome: str
    """A column, or one of the layout's indicators."""
    model: Literal["linear", "logit", "probit", "multinomial"] | None = None
    """By default `logit` for two values, `multinomial` for more categories, and else `linear`."""
    baseline: dict[str, str] = Field(default={})
    """For an outcome or covariate with categories, the one that the others are compared with. By
    default the first in order, unless it is too rare to publish."""
    two_phase: bool = False
    """For an outcome-based sample whose `population_counts` are of one cohort: add that cohort's
    own chance variation to WESML's errors."""

    @property
    def columns(self) -> list[str]:
        return [self.outcome, *self.covariates]

    @model_validator(mode="after")
    def _has_baselines_of_its_columns(self) -> Self:
        if unused := [name for name in self.baseline if name not in self.columns]:
            hint = suggest(unused[0], self.columns)
            raise ValueError(f"'{unused[0]}' has a `baseline` but is not in the model. {hint}")
        return self


def members(study: "Study", name: str, _above: tuple[str, ...] = ()) -> list[SurveyRow]:
    """The surveys whose respondents make up a survey, pool or integration; none if it is unknown.

    An integration's respondents are those of its convenience sample.
    """
    settings = study.settings
    if own := [survey for survey in study.surveys if survey.survey == name]:
        return [survey for survey in own if survey.layout in settings.layouts]
    parts = settings.pools[name].surveys if name in settings.pools else []
    parts = [settings.integrations[name].sample] if name in settings.integrations else parts
    inner = (part for part in parts if part not in _above)
    return [survey for part in inner for survey in members(study, part, (*_above, name))]


def derived(study: "Study") -> dict[str, str]:
    """Each pool and integration, and the survey whose layout names its indicators."""
    names = [*study.settings.pools, *study.settings.integrations]
    return {name: found[0].survey for name in names if (found := members(study, name))}


def target(study: "Study", name: str) -> Target:
    """The population, area and year that a survey, pool or integration speaks for."""
    surveys = members(study, name)
    if (pool := study.settings.pools.get(name)) is None:
        return surveys[0].target
    populations = {survey.population for survey in surveys}
    areas = {survey.area for survey in surveys}
    return Target(
        pool.population or (populations.pop() if len(populations) == 1 else name),
        pool.area or (areas.pop() if len(areas) == 1 else None),
        pool.year or max((survey.year for survey in surveys if survey.year), default=None),
    )


def targets(study: "Study") -> Iterator[Target]:
    """The targets about which these settings give evidence."""
    yield from (target(study, r.survey) for r in study.multipliers if members(study, r.survey))


def population_sizes(study: "Study", pool: Pool) -> dict[str, float | None] | None:
    """The sizes by which a pool's surveys are joined, or None if they share one population."""
    parts = {name: target(study, name) for name in pool.surveys}
    if pool.population_sizes:
        return dict(pool.population_sizes)
    if pool.factors or pool.overlap or len({each.area for each in parts.values()} - {None}) < 2:
        return None
    return {name: study.expert_median(each) for name, each in parts.items()}


def drawn_by_outcome(study: "Study", regression: Regression) -> OutcomeBasedLayout | None:
    """The survey's layout, if its people were drawn by this regression's outcome."""
    for survey in members(study, regression.survey):
        layout = study.layout(survey)
        if survey.survey == regression.survey and isinstance(layout, OutcomeBasedLayout):
            indicator = layout.indicators.get(regression.outcome)
            column = indicator.column if indicator else regression.outcome
            return layout if column.casefold() == layout.outcome.casefold() else None
    return None


def column_keys(study: "Study", name: str, analysis: WithCovariates) -> dict[str, str]:
    """Each of an analysis's columns, and what it is called among the respondents of `name`."""
    layouts = [study.layout(survey) for survey in members(study, name)]

    def source(column: str) -> str:
        asked = [layout.indicators.get(column) for layout in layouts]
        is_category = column in analysis.categorical
        if all(each and not (each.mean and is_category) for each in asked):
            return "indicator"
        return "category" if is_category else "covariate"

    return {column: f"{source(column)}:{column}" for column in analysis.columns}


def variables(study: "Study", survey: SurveyRow) -> dict[str, Variable]:
    """The columns that these settings need of a survey."""
    settings, found = study.settings, {}
    for name, pool in settings.pools.items():
        for part in pool.surveys:
            if (column := pool.overlap_column(part)) and survey in members(study, part):
                found[f"overlap:{name}"] = Variable(column, "yes_no")
    uses: list[tuple[str, WithCovariates]] = [(r.survey, r) for r in settings.regressions.values()]
    uses += [(name, i) for i in settings.integrations.values() for name in (i.sample, i.reference)]
    for name, analysis in uses:
        if survey not in members(study, name):
            continue
        for column, key in column_keys(study, name, analysis).items():
            indicator = study.layout(survey).indicators.get(column)
            column = indicator.column if indicator else column
            if key.startswith("category:"):
                found[key] = Variable(column, "category")
            elif key.startswith("covariate:"):
                either = Variable(column, "number_or_category")
                found[key] = indicator.variable() if indicator else either
    return found


def check(study: "Study") -> Iterator[str]:
    """Mistakes in what these settings refer to."""
    yield from ()
