"""Mistakes in what recaptures refer to."""

from collections.abc import Iterator

from hiddenpop.errors import no_such
from hiddenpop.steps.recapture.settings import pairs_of
from hiddenpop.study.checks.samples import Mistakes, at_keys
from hiddenpop.study.study import Study
from hiddenpop.tables.names import name_key


def check(study: Study, unsound: set[str]) -> Iterator[str]:
    for name in () if unsound & {"settings", "surveys"} else pairs_of(study):
        yield from at_keys(_pair(study, name), f"recaptures.{name}")


def _pair(study: Study, name: str) -> Mistakes:
    pairs, rds = pairs_of(study), {row.survey: row for row in study.rds_surveys}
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
