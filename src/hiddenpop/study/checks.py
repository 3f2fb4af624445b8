"""Mistakes that show only when settings and sheets are read together."""

from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

from hiddenpop.errors import suggest
from hiddenpop.study import analyses, national, plan, size_methods
from hiddenpop.study.rows import TargetRow
from hiddenpop.study.study import Study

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
    checks = (_sources, _multipliers, _spellings, _quartiles, _decisions, *TOPIC_CHECKS)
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


def _spellings(study: Study) -> Iterator[str]:
    """A slip in a name would quietly part a target from an expert or an estimate."""
    rows: list[TargetRow] = [*study.experts, *study.other_estimates, *study.captures]
    for column, declared, where in (
        ("population", {*study.settings.populations}, "under 'populations' in config.yaml"),
        ("area", {row.area for row in study.areas}, "in the areas sheet"),
    ):
        known = sorted(declared | {getattr(row, column) or "" for row in study.surveys})
        for row in rows:
            name = getattr(row, column)
            if not name or name in known:
                continue
            if meant := next((other for other in known if _is_slip(name, other)), None):
                yield (
                    f"{row.origin}: no survey has the {column} '{name}'. Did you mean '{meant}'? "
                    f"If it is another {column}, list it {where}."
                )


def _is_slip(name: str, other: str) -> bool:
    """A letter or two amiss in a long word; not "Region A" for "Region B", or male for female."""
    words = name.casefold().split(), other.casefold().split()
    return len(words[0]) == len(words[1]) and all(
        a == b
        or (
            min(len(a), len(b)) > 3
            and abs(len(a) - len(b)) < 2
            and (a + b).isalpha()
            and SequenceMatcher(a=a, b=b).ratio() > 0.8
        )
        for a, b in zip(*words, strict=True)
    )


def _quartiles(study: Study) -> Iterator[str]:
    for row in study.experts:
        if study.settings.sspse.prior == "quartiles" and not (row.q25 and row.q75):
            yield f"{row.origin}: 'sspse.prior: quartiles' needs q25 and q75. Add them."


def _decisions(study: Study) -> Iterator[str]:
    for row in study.decisions:
        if not any(row.target.covers(target) for target in study.targets):
            hint = suggest(str(row.target), map(str, study.targets))
            yield f"{row.origin}: nothing is estimated for '{row.target}'. {hint}"
