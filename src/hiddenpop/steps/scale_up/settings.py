"""The `scale_up` key, and the columns and targets behind it."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import Field

from hiddenpop.errors import InputError
from hiddenpop.study import analyses
from hiddenpop.study.base import Section
from hiddenpop.study.layouts import Variable
from hiddenpop.study.names import spelled_among
from hiddenpop.study.rows import SurveyRow, TargetRow
from hiddenpop.study.scale_up import ScaleUp
from hiddenpop.study.study import Estimate, Study, Topic
from hiddenpop.study.targets import Target


class ScaleUpKeys(Section):
    scale_up: dict[str, ScaleUp] = Field(default_factory=dict)
    """Network scale-up estimates from surveys of the general population."""


def _variables(study: Study, survey: SurveyRow) -> dict[str, Variable]:
    found, counts = {}, []
    for each in study.settings.of(ScaleUpKeys).scale_up.values():
        if survey in analyses.members(study, each.survey):
            counts += [(column, group.blank_is_zero) for column, group in each.hidden.items()]
            counts += [(column, each.blank_is_zero) for column in each.relations]
            # `check` names the mistakes in a file of known groups.
            with suppress(InputError):
                counts += [(column, each.blank_is_zero) for column in each.known_sizes(study.root)]
        for seen in (group.visibility for group in each.hidden.values()):
            if seen and seen.column and survey in analyses.members(study, seen.survey or ""):
                counts.append((seen.column, seen.blank_is_zero))
    for column, blank_is_zero in sorted(counts):
        variable = Variable(column, negative=("",) * blank_is_zero, minimum=0, use="size")
        found[contacts_key(column, blank_is_zero)] = variable
    return found


def contacts_key(column: str, blank_is_zero: bool) -> str:
    """What a "how many do you know" column is called among the respondents."""
    return f"contacts{'_or_zero' * blank_is_zero}:{column}"


def _estimates(study: Study) -> Iterator[Estimate]:
    for each in study.settings.of(ScaleUpKeys).scale_up.values():
        for column in each.hidden if analyses.members(study, each.survey) else ():
            yield Estimate(hidden_target(study, each, column), "scale_up", samples=(each.survey,))


def hidden_target(study: Study, scale_up: ScaleUp, column: str) -> Target:
    """What a hidden group's estimates are about, spelled as in the sheets."""
    group, place = scale_up.hidden[column], analyses.target(study, scale_up.survey)
    population, area = group.population, scale_up.area or place.area
    if group.visibility and analyses.members(study, own := group.visibility.survey or ""):
        population = population or analyses.target(study, own).population
    rows = [row for row in study.rows if isinstance(row, TargetRow)]
    populations = [*study.settings.populations, *(row.population for row in rows)]
    return Target(
        spelled_among(population or column, populations) or population or column,
        spelled_among(area, (row.area for row in rows if row.area)) or area,
        scale_up.year or place.year,
    )


TOPIC = Topic(keys=ScaleUpKeys, methods=["scale_up"], estimates=_estimates, variables=_variables)
