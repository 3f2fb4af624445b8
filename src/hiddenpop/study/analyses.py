"""Pools, integrations and regressions: the surveys and columns behind them, and their mistakes."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hiddenpop.errors import some, suggest
from hiddenpop.study.layouts import Indicator, Variable
from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.sample_layouts import ConvenienceLayout, OutcomeBasedLayout, is_weighted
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
            if key.startswith("category:"):
                found[key] = Variable(column, "category")
            elif key.startswith("covariate:"):
                either = Variable(column, "number_or_category")
                found[key] = indicator.variable() if indicator else either
    return found


def check(study: "Study") -> Iterator[str]:
    """Mistakes in what these settings refer to."""
    settings = study.settings
    problems = list(_references(study))
    if not problems:
        for name, pool in settings.pools.items():
            problems += [(f"pools.{name}{key}", text) for key, text in _pool(study, name, pool)]
        for name, integration in settings.integrations.items():
            problems += [(f"integrations.{name}.{k}", t) for k, t in _sides(study, integration)]
        for name, regression in settings.regressions.items():
            problems += [(f"regressions.{name}.{k}", t) for k, t in _regression(study, regression)]
        yield from _multipliers(study)
    yield from (f"config/config.yaml: '{key}': {text}" for key, text in problems)


def _references(study: "Study") -> Iterator[tuple[str, str]]:
    settings, surveys = study.settings, [survey.survey for survey in study.surveys]
    weighted = [*surveys, *settings.pools]
    for section, taken in (("pools", surveys), ("integrations", weighted)):
        for name in getattr(settings, section):
            if name in taken:
                yield f"{section}.{name}", "a survey or pool already has this name. Rename one."

    def unknown(key: str, name: str, known: list[str], what: str) -> Iterator[tuple[str, str]]:
        if name not in known:
            yield key, f"there is no {what} '{name}'. {suggest(name, known)}"

    for name, pool in settings.pools.items():
        for part in pool.surveys:
            yield from unknown(f"pools.{name}.surveys", part, weighted, "survey or pool")
        if _holds(study, name, name):
            yield f"pools.{name}.surveys", "a pool cannot hold itself. Remove it from the list."
    for name, each in settings.integrations.items():
        key = f"integrations.{name}"
        yield from unknown(f"{key}.sample", each.sample, surveys, "survey")
        yield from unknown(f"{key}.reference", each.reference, weighted, "survey or pool")
    samples, what = [*weighted, *settings.integrations], "survey, pool or integration"
    for name, regression in settings.regressions.items():
        yield from unknown(f"regressions.{name}.survey", regression.survey, samples, what)


def _holds(study: "Study", outer: str, inner: str, above: tuple[str, ...] = ()) -> bool:
    pool = study.settings.pools.get(outer)
    parts = pool.surveys if pool and outer not in above else []
    return inner in parts or any(_holds(study, part, inner, (*above, outer)) for part in parts)


def _unweighted(study: "Study", name: str) -> str:
    return some(each.survey for each in members(study, name) if not is_weighted(study.layout(each)))


def _pool(study: "Study", name: str, pool: Pool) -> Iterator[tuple[str, str]]:
    surveys = members(study, name)
    times = Counter(survey.survey for survey in surveys)
    if len(pool.surveys) < 2 or max(times.values()) > 1:
        yield ".surveys", "a pool needs at least two surveys, and each of them only once."
        return
    if lacking := _unweighted(study, name):
        yield ".surveys", f"{lacking} has no weights, so it cannot be pooled. Remove it."
    for key in ("factors", "overlap", "population_sizes"):
        if isinstance(given := getattr(pool, key), dict) and set(given) != set(pool.surveys):
            yield f".{key}", f"give one for each of {some(pool.surveys)}, and for no other."
    if None in (population_sizes(study, pool) or {}).values():
        yield (
            "",
            "its surveys are of different areas or populations. Add `population_sizes`, with one "
            "for each survey; or, if they do cover the same people, `factors: effective_size`.",
        )
    for key in indicators(study, name):
        asked = [study.layout(survey).indicators[key] for survey in surveys]
        if len({(each.mean, bool(each.positive), each.among) for each in asked}) > 1:
            yield "", f"its surveys' layouts define '{key}' in different ways. Make them alike."


def _sides(study: "Study", integration: Integration) -> Iterator[tuple[str, str]]:
    layout = study.layout(study.survey(integration.sample))
    if not isinstance(layout, ConvenienceLayout):
        yield "sample", f"the layout of {integration.sample} must say `design: convenience`."
    elif not layout.indicators:
        yield "sample", f"{integration.sample} has nothing to estimate. Give it `indicators`."
    if lacking := _unweighted(study, integration.reference):
        yield "reference", f"{lacking} has no weights. Name a probability or RDS survey, or a pool."


def _regression(study: "Study", regression: Regression) -> Iterator[tuple[str, str]]:
    by_outcome = drawn_by_outcome(study, regression)
    if regression.two_phase and not (by_outcome and by_outcome.population_counts):
        yield "two_phase", "it needs a sample drawn by this outcome, with `population_counts`."
    layout = study.sample_layouts[regression.survey]
    if isinstance(layout, OutcomeBasedLayout) and not (by_outcome or is_weighted(layout)):
        yield (
            "outcome",
            f"{regression.survey} was drawn by '{layout.outcome}'. To study another outcome, "
            "give its layout `population_counts`.",
        )


def _multipliers(study: "Study") -> Iterator[str]:
    for row in study.multipliers:
        if row.survey not in study.settings.pools:
            continue
        surveys, place = members(study, row.survey), target(study, row.survey)
        asked = [row.indicator in study.layout(survey).indicators for survey in surveys]
        if asked[0] and not all(asked):
            yield f"{row.origin}: only some surveys of {row.survey} have '{row.indicator}'. Add it."
        if place.area is None and len({survey.area for survey in surveys} - {None}) > 1:
            yield f"{row.origin}: say which `area` this measures, under 'pools.{row.survey}'."
        for other in study.multipliers:
            is_inside = other.indicator == row.indicator and _holds(study, row.survey, other.survey)
            if is_inside and members(study, other.survey) and target(study, other.survey) == place:
                yield f"{row.origin}: would count the answers of {other.origin} twice. Keep one."
