"""Recaptures and scale-up: the columns and targets behind them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from hiddenpop.errors import InputError
from hiddenpop.study import analyses
from hiddenpop.study.layouts import Variable
from hiddenpop.study.names import spelled_among
from hiddenpop.study.rows import SurveyRow, TargetRow
from hiddenpop.study.scale_up import ScaleUp
from hiddenpop.study.targets import Target

if TYPE_CHECKING:
    from hiddenpop.study.study import Study


def variables(study: "Study", survey: SurveyRow) -> dict[str, Variable]:
    """The columns that these settings need of a survey."""
    found, counts = {}, []
    for name, pair in study.settings.recaptures.items():
        if pair.second == survey.survey:
            answers = tuple(pair.positive), tuple(pair.negative)
            found[f"recapture:{name}"] = Variable(pair.column, "yes_no", True, *answers, use="size")
    for each in study.settings.scale_up.values():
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


def targets(study: "Study") -> Iterator[Target]:
    """The targets about which these settings give evidence. A recapture's is its survey's."""
    for each in study.settings.scale_up.values():
        if analyses.members(study, each.survey):
            yield from (hidden_target(study, each, column) for column in each.hidden)


def hidden_target(study: "Study", scale_up: ScaleUp, column: str) -> Target:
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
