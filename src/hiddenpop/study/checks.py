"""Mistakes that show only when settings and sheets are read together."""

from collections.abc import Iterator
from difflib import get_close_matches

from hiddenpop.errors import suggest
from hiddenpop.study import analyses, national, plan, size_methods
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target

TOPIC_CHECKS = (analyses.check, size_methods.check, national.check, plan.check)


def check_study(study: Study, *, is_whole: bool) -> list[str]:
    """If a part of the study was unreadable, references to it are not counted as more mistakes."""
    problems = [*_repeats(study), *_files(study)]
    if not is_whole:
        return problems
    if unknown := [row for row in study.surveys if row.layout not in study.settings.layouts]:
        return problems + [
            f"{row.origin}: config.yaml has no layout '{row.layout}'. "
            + suggest(row.layout, study.settings.layouts)
            for row in unknown
        ]
    checks = (_sources, _multipliers, _experts, _decisions, *TOPIC_CHECKS)
    return problems + [problem for check in checks for problem in check(study)]


def _sources(study: Study) -> Iterator[str]:
    if not (study.surveys or study.targets):
        yield "config/ names no data. Add a row to surveys.csv or to other_estimates.csv."


def _repeats(study: Study) -> Iterator[str]:
    first: dict[str, str] = {}
    for row in study.rows:
        if first.setdefault(row.key, row.origin) != row.origin:
            columns = ", ".join(row.identity)
            yield f"{row.origin}: has the same {columns} as {first[row.key]}. Change or remove one."


def _files(study: Study) -> Iterator[str]:
    named = [(row, file) for row in study.surveys for file in row.files]
    for row, file in [*named, *((row, row.file) for row in study.captures)]:
        path = study.root / file
        if not path.is_file():
            present = (other.name for other in sorted(path.parent.glob("*")) if other.is_file())
            near = get_close_matches(path.name, list(present), n=1)
            mend = (
                f"Did you mean '{near[0]}'?" if near else "Give its path from the study's folder."
            )
            yield f"{row.origin}: there is no file {file}. {mend}"


def _multipliers(study: Study) -> Iterator[str]:
    layouts = study.sample_layouts
    for row in study.multipliers:
        if row.survey not in layouts:
            yield f"{row.origin}: there is no survey '{row.survey}'. {suggest(row.survey, layouts)}"
            continue
        indicators = layouts[row.survey].indicators
        shares = [name for name, i in indicators.items() if i.positive and not i.among]
        if row.indicator not in shares:
            yield (
                f"{row.origin}: '{row.indicator}' is not a yes-or-no indicator asked of everyone "
                f"in {row.survey}. {suggest(row.indicator, shares)}"
            )


def _experts(study: Study) -> Iterator[str]:
    """A slip in a name would quietly leave a target without its prior."""
    alone = {_place(t): t for t in study.measured_targets if not study.experts_for(t)}
    measured = {_place(target) for target in study.measured_targets}
    for row in study.experts:
        near = get_close_matches(_place(row.target), alone, n=1, cutoff=0.9)
        if near and _place(row.target) not in measured:
            yield f"{row.origin}: no data are on '{_place(row.target)}'. Did you mean '{near[0]}'?"
        if study.settings.sspse.prior == "quartiles" and not (row.q25 and row.q75):
            yield f"{row.origin}: 'sspse.prior: quartiles' needs q25 and q75. Add them."


def _decisions(study: Study) -> Iterator[str]:
    for row in study.decisions:
        if not any(row.target.covers(target) for target in study.targets):
            hint = suggest(str(row.target), map(str, study.targets))
            yield f"{row.origin}: nothing is estimated for '{row.target}'. {hint}"


def _place(target: Target) -> str:
    return str(target._replace(year=None))
