"""A study's areas, and the samples that speak for one of them."""

from hiddenpop.study import analyses
from hiddenpop.study.rows import AreaRow
from hiddenpop.study.sample_layouts import is_weighted
from hiddenpop.study.study import Study, general_first
from hiddenpop.study.targets import Target


def areas_of(study: Study, population: str, year: int | None) -> list[AreaRow]:
    """An area's row for the very year takes the place of its row for every year."""
    rows = [row for row in study.areas if row.population == population and row.year in (None, year)]
    return list({row.area: row for row in general_first(rows)}.values())


def samples(study: Study) -> dict[str, Target]:
    """The weighted samples that have indicators and speak for one population, area and year."""
    found = {}
    for name in study.sample_layouts:
        surveys = analyses.members(study, name)
        weighted = name in study.settings.integrations or is_weighted(study.sample_layouts[name])
        if weighted and analyses.indicators(study, name) and len({s.target for s in surveys}) == 1:
            found[name] = analyses.target(study, name)
    return found
