"""Mistakes in what recaptures and scale-up refer to."""

from collections import Counter
from collections.abc import Iterator

from hiddenpop.errors import InputError, no_such, setting, some
from hiddenpop.study import analyses
from hiddenpop.study.scale_up import ScaleUp as ScaleUp
from hiddenpop.study.size_methods import hidden_target
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target
from hiddenpop.tables.names import name_key

Mistakes = Iterator[tuple[str, str]]
"""Each with the key to mend."""


def check(study: Study) -> Iterator[str]:
    """Mistakes in what these settings refer to."""
    settings = study.settings
    found = [(f"recaptures.{n}{k}", t) for n in settings.recaptures for k, t in _pair(study, n)]
    for name, each in settings.scale_up.items():
        mistakes = [*_surveys(study, each), *_questions(study, each)]
        found += [(f"scale_up.{name}.{key}", text) for key, text in mistakes]
    for key, text in found or _counted_twice(study):
        yield f"{setting(key)}: {text}"


def _pair(study: Study, name: str) -> Mistakes:
    pairs, rds = study.settings.recaptures, {row.survey: row for row in study.rds_surveys}
    pair = pairs[name]
    for key, survey in (("first", pair.first), ("second", pair.second)):
        if survey not in rds:
            yield f".{key}", no_such("RDS survey", survey, rds)
    if pair.first not in rds or pair.second not in rds:
        return
    first, second = rds[pair.first], rds[pair.second]
    # A population that was left blank has taken the survey's name.
    populations = {row.population for row in (first, second) if row.population != row.survey}
    if first is second:
        yield "", "`first` and `second` are the same survey. Name two."
    elif len(populations) > 1 or len({first.area, second.area} - {None}) > 1:
        yield "", f"'{first.target}' and '{second.target}' must be one population in one area."
    elif first.year and second.year and first.year > second.year:
        yield "", f"{pair.first} is the later survey. Swap `first` and `second`."
    same = [n for n, p in pairs.items() if {p.first, p.second} == {pair.first, pair.second}]
    if same[0] != name:
        yield "", f"'{same[0]}' has the same two surveys. Remove one."
    for row in study.multipliers_for(pair.second):
        indicator = study.layout(second).indicators.get(row.indicator)
        if indicator and name_key(indicator.column) == name_key(pair.column):
            yield "", f"{row.origin} would count the same answers again. Remove that multiplier."


def _surveys(study: Study, scale_up: ScaleUp) -> Mistakes:
    def unknown(name: str) -> str:
        return no_such("survey or pool", name, study.sample_layouts)

    behind = analyses.members(study, scale_up.survey)
    if not behind:
        yield "survey", unknown(scale_up.survey)
    elif any(survey in study.rds_surveys for survey in behind):
        yield "survey", "it must be of the general population. RDS surveys go under `visibility`."
    for column, group in scale_up.hidden.items():
        key, own = (
            f"hidden.{column}.visibility.survey",
            group.visibility and group.visibility.survey,
        )
        if not own:
            continue
        if not (members := analyses.members(study, own)):
            yield key, unknown(own)
        elif any(survey in behind for survey in members):
            yield key, "it must be a survey of the hidden group, not of the general population."
        elif behind:
            surveyed = analyses.target(study, own).population
            if surveyed not in (own, wanted := hidden_target(study, scale_up, column).population):
                yield key, f"{own} is of '{surveyed}', not '{wanted}'. Make the names alike."


def _questions(study: Study, scale_up: ScaleUp) -> Mistakes:
    try:
        known = scale_up.known_sizes(study.root)
    except InputError as error:
        yield from (("known", problem) for problem in error.at(str(scale_up.known)))
        return
    if large := [name for name, size in known.items() if size >= (scale_up.total_population or 0)]:
        yield "known", f"the size of {some(large)} is not below `total_population`. Correct one."
    times = Counter(map(name_key, [*known, *scale_up.relations, *scale_up.hidden]))
    for key, columns in (("known", known), ("relations", scale_up.relations)):
        if twice := [column for column in dict.fromkeys(columns) if times[name_key(column)] > 1]:
            yield key, f"name {some(twice)} only once under `known`, `relations` and `hidden`."


def _counted_twice(study: Study) -> Mistakes:
    first: dict[tuple[Target, str], str] = {}
    for name, each in study.settings.scale_up.items():
        for column in each.hidden:
            key, target = f"scale_up.{name}.hidden.{column}", hidden_target(study, each, column)
            surveys = analyses.members(study, each.survey)
            if others := {first.setdefault((target, s.survey), key) for s in surveys} - {key}:
                yield (
                    key,
                    f"'{min(others)}' already estimates '{target}' from the same respondents. "
                    "Remove one, or give it another `population`.",
                )
