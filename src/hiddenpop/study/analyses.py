"""Pools, integrations and regressions: the surveys, targets and columns behind them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from hiddenpop.study.layouts import Indicator, Variable
from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.sample_layouts import OutcomeBasedLayout
from hiddenpop.study.sample_settings import Integration, Pool, Regression, WithCovariates
from hiddenpop.study.targets import Target

if TYPE_CHECKING:
    from hiddenpop.study.study import Study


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


def indicators(study: "Study", name: str) -> dict[str, Indicator]:
    """The indicators that every survey behind a name has."""
    first, *others = (study.layout(survey).indicators for survey in members(study, name))
    return {key: each for key, each in first.items() if all(key in other for other in others)}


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
    areas = {each.area for each in parts.values() if each.area}
    # A population that was left blank has taken the survey's name.
    populations = {each.population for name, each in parts.items() if each.population != name}
    if pool.factors or pool.overlap or max(len(areas), len(populations)) < 2:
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
            variable = indicator.variable() if indicator else Variable(column, "number_or_category")
            if key.startswith("category:"):
                variable = Variable(column, "category")
            is_imputed = isinstance(analysis, Integration)
            found[key] = replace(variable, use="imputed") if is_imputed else variable
    return found | dict(_indicators_at_stake(study, survey))


def _indicators_at_stake(study: "Study", survey: SurveyRow) -> Iterator[tuple[str, Variable]]:
    """Those that are imputed, and those on which a multiplier rests, with their earlier steps."""
    own = study.layout(survey).indicators
    if any(each.sample == survey.survey for each in study.settings.integrations.values()):
        for key, indicator in own.items():
            yield f"indicator:{key}", replace(indicator.variable(), use="imputed")
    for row in study.multipliers:
        step = row.indicator if survey in members(study, row.survey) else None
        while step and step in own and own[step].positive:
            yield f"indicator:{step}", replace(own[step].variable(), use="size")
            step = own[step].among
