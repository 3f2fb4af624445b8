"""Mistakes in what pools, integrations and regressions refer to."""

from collections import Counter
from collections.abc import Iterator

from hiddenpop.errors import no_such, setting, some
from hiddenpop.study.analyses import drawn_by_outcome, indicators, members, population_sizes, target
from hiddenpop.study.sample_layouts import ConvenienceLayout, OutcomeBasedLayout, is_weighted
from hiddenpop.study.sample_settings import Integration, Pool, Regression
from hiddenpop.study.study import Study


def check(study: Study) -> Iterator[str]:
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
    yield from (f"{setting(key)}: {text}" for key, text in problems)


def _references(study: Study) -> Iterator[tuple[str, str]]:
    settings, surveys = study.settings, [survey.survey for survey in study.surveys]
    weighted = [*surveys, *settings.pools]
    for section, taken in (("pools", surveys), ("integrations", weighted)):
        for name in getattr(settings, section):
            if name in taken:
                yield f"{section}.{name}", "a survey or pool already has this name. Rename one."

    def unknown(key: str, name: str, known: list[str], what: str) -> Iterator[tuple[str, str]]:
        if name not in known:
            yield key, no_such(what, name, known)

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


def _holds(study: Study, outer: str, inner: str, above: tuple[str, ...] = ()) -> bool:
    pool = study.settings.pools.get(outer)
    parts = pool.surveys if pool and outer not in above else []
    return inner in parts or any(_holds(study, part, inner, (*above, outer)) for part in parts)


def _unweighted(study: Study, name: str) -> str:
    return some(each.survey for each in members(study, name) if not is_weighted(study.layout(each)))


def _pool(study: Study, name: str, pool: Pool) -> Iterator[tuple[str, str]]:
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


def _sides(study: Study, integration: Integration) -> Iterator[tuple[str, str]]:
    layout = study.layout(study.survey(integration.sample))
    if not isinstance(layout, ConvenienceLayout):
        yield "sample", f"the layout of {integration.sample} must say `design: convenience`."
    elif not layout.indicators:
        yield "sample", f"{integration.sample} has nothing to estimate. Give it `indicators`."
    if lacking := _unweighted(study, integration.reference):
        yield "reference", f"{lacking} has no weights. Name a probability or RDS survey, or a pool."


def _regression(study: Study, regression: Regression) -> Iterator[tuple[str, str]]:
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


def _multipliers(study: Study) -> Iterator[str]:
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
