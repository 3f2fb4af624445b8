"""What the multipliers sheet needs of a study."""

from collections.abc import Iterator
from dataclasses import replace

from hiddenpop.study.analyses import members, target
from hiddenpop.study.layouts import Variable
from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.study import Estimate, Study, Topic


def _estimates(study: Study) -> Iterator[Estimate]:
    for row in study.multipliers:
        if members(study, row.survey):
            yield Estimate(target(study, row.survey), "multiplier", row.indicator, (row.survey,))


def _variables(study: Study, survey: SurveyRow) -> dict[str, Variable]:
    """The indicators on which a multiplier rests, with their earlier steps."""
    found, own = {}, study.layout(survey).indicators
    for row in study.multipliers:
        step = row.indicator if survey in members(study, row.survey) else None
        while step and step in own and own[step].positive:
            found[f"indicator:{step}"] = replace(own[step].variable(), use="size")
            step = own[step].among
    return found


TOPIC = Topic(methods=["multiplier"], estimates=_estimates, variables=_variables)
