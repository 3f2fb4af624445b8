"""What `work.review` is told of a study, by `hiddenpop check` and by a run alike."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from hiddenpop.errors import some
from hiddenpop.study import analyses
from hiddenpop.study.size_methods import hidden_target
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target


def review_spec(study: Study) -> dict[str, Any]:
    surveys = {
        row.survey: {
            "target": row.target,
            "layout": row.layout,
            "adults": area.adults if (area := study.area_for(row.target)) else None,
        }
        for row in study.surveys
    }
    together = {
        what: sorted({survey.survey for name in names for survey in analyses.members(study, name)})
        for what, names in _taken_together(study)
    }
    return {"surveys": surveys, "together": together, "warnings": [*_unmatched_experts(study)]}


def _taken_together(study: Study) -> Iterator[tuple[str, list[str]]]:
    """Each analysis that takes several samples to be of different people."""
    settings = study.settings
    yield from ((f"the pool '{name}'", pool.surveys) for name, pool in settings.pools.items())
    for name, each in settings.integrations.items():
        yield f"the integration '{name}'", [each.sample, each.reference]
    for name, pair in settings.recaptures.items():
        yield f"the recapture '{name}'", [pair.first, pair.second]
    sources: dict[Target, list[str]] = defaultdict(list)
    for name in [row.survey for row in study.rds_surveys] + [r.survey for r in study.multipliers]:
        if analyses.members(study, name):
            sources[analyses.target(study, name)].append(name)
    for scale_up in settings.scale_up.values():
        for column in scale_up.hidden if analyses.members(study, scale_up.survey) else ():
            sources[hidden_target(study, scale_up, column)].append(scale_up.survey)
    yield from ((f"the size of '{target}'", names) for target, names in sources.items())


def _unmatched_experts(study: Study) -> Iterator[tuple[str, str]]:
    """Another spelling, a blank area or another year quietly parts experts from their data."""
    alone = [target for target in study.targets if target not in study.measured_targets]
    others = f" Experts' rows for {some(map(repr, map(str, alone)))} match no data." * bool(alone)
    for target in dict.fromkeys(survey.target for survey in study.rds_surveys):
        if not study.experts_for(target):
            yield (
                str(target),
                f"No expert gave a size, so SS-PSE gives only a lower bound.{others} Give the "
                "experts sheet a row with the survey's population and area, and its year or none.",
            )
