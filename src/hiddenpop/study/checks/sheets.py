"""Mistakes in what the sheets' rows refer to."""

import filecmp
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations
from pathlib import Path

from hiddenpop.errors import no_such, some, suggest
from hiddenpop.study import analyses, size_methods
from hiddenpop.study.rows import TargetRow
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target


def sources(study: Study) -> Iterator[str]:
    if not (study.surveys or study.targets):
        yield "config/ names no data. Add a row to surveys.csv or to other_estimates.csv."


def repeats(study: Study) -> Iterator[str]:
    first: dict[str, str] = {}
    for row in study.rows:
        if first.setdefault(row.key, row.origin) != row.origin:
            columns = ", ".join(row.identity)
            yield f"{row.origin}: has the same {columns} as {first[row.key]}. Change or remove one."


def files(study: Study) -> Iterator[str]:
    named = [(row, file) for row in study.surveys for file in row.files]
    for row, file in [*named, *((row, row.file) for row in study.captures)]:
        if not (study.root / file).is_file():
            yield f"{row.origin}: there is no file {file}. {_nearest_file(study.root, file)}"


def copied_lists(study: Study) -> Iterator[str]:
    rows = [row for row in study.captures if (study.root / row.file).is_file()]
    for first, second in combinations(rows, 2):
        is_alike = all(
            getattr(first, name) == getattr(second, name)
            for name in ("population", "sheet", "lists")
        )
        if is_alike and filecmp.cmp(study.root / first.file, study.root / second.file, False):
            yield (
                f"{second.origin}: has the same lists as {first.origin}, which would count twice. "
                "Check `file`, or remove one of the two rows."
            )


def years(study: Study) -> Iterator[str]:
    """A blank year means every year, which data cannot be from once their population has years."""
    measured = [*study.measured_targets, *(survey.target for survey in study.surveys)]
    rows: list[TargetRow] = [*study.surveys, *study.captures, *study.other_estimates]
    for target in sorted({each for each in measured if each.year is None}, key=Target.sort_key):
        own = {each.year for each in measured if each.population == target.population and each.year}
        origins = [row.origin for row in rows if row.target == target]
        for origin in (origins or ["config/config.yaml"]) if own else ():
            yield (
                f"{origin}: '{target}' has no year, but other data on this population are from "
                f"{some(sorted(own))}. Give the `year` in which its data were collected."
            )


def adults(study: Study) -> Iterator[str]:
    """The consensus would be pressed against the adults, whatever anyone found or believed."""
    for target in study.targets:
        area, experts = study.area_for(target), study.experts_for(target)
        if area and area.adults and experts and area.adults < min(row.median for row in experts):
            yield (
                f"{area.origin}: the adults ({area.adults:,.0f}) are fewer than every expert's "
                f"estimate for '{target}'. Give all the adults from whom the population comes, "
                "in full, or check that the experts' rows are for this area."
            )


def _nearest_file(root: Path, file: str) -> str:
    paths = {
        path.name.casefold(): (folder / path.name).as_posix()
        for folder in (Path("data/raw"), Path(file).parent)
        for path in sorted((root / folder).glob("*"))
        if path.is_file()
    }
    if near := get_close_matches(Path(file).name.casefold(), paths, n=1):
        return f"Did you mean '{paths[near[0]]}'?"
    return "Put it in data/raw/, and give its path from the study's folder."


def multipliers(study: Study) -> Iterator[str]:
    layouts = study.sample_layouts
    for row in study.multipliers:
        if row.survey not in layouts:
            yield f"{row.origin}: {no_such('survey', row.survey, layouts)}"


def indicators(study: Study) -> Iterator[str]:
    for row in (row for row in study.multipliers if row.survey in study.sample_layouts):
        indicators = study.sample_layouts[row.survey].indicators
        shares = [name for name, i in indicators.items() if i.positive]
        if row.indicator not in shares:
            yield (
                f"{row.origin}: '{row.indicator}' is not a yes-or-no indicator "
                f"in {row.survey}. {suggest(row.indicator, shares)}"
            )


def spellings(study: Study) -> Iterator[str]:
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


def quartiles(study: Study) -> Iterator[str]:
    for row in study.experts:
        if study.settings.sspse.prior == "quartiles" and not (row.q25 and row.q75):
            yield f"{row.origin}: 'sspse.prior: quartiles' needs q25 and q75. Add them."


def decisions(study: Study) -> Iterator[str]:
    estimates = list(_estimates(study)) if study.decisions else []
    for row in study.decisions:
        found = [each[1:] for each in estimates if row.target.covers(each[0])]
        labels = [label for method, label in found if method == row.method]
        if not found:
            hint = suggest(str(row.target), map(str, sorted(study.measured_targets, key=str)))
            yield f"{row.origin}: nothing is estimated for '{row.target}'. {hint}"
        elif not labels:
            hint = suggest(row.method, (method for method, _ in found))
            yield f"{row.origin}: there is no estimate '{row.method}' for '{row.target}'. {hint}"
        elif row.label and not {"", row.label.casefold()} & {label.casefold() for label in labels}:
            hint = suggest(row.label, labels)
            yield f"{row.origin}: there is no estimate '{row.method} {row.label}'. {hint}"


def _estimates(study: Study) -> Iterator[tuple[Target, str, str]]:
    """The target, method and label of each estimate. A blank label is one that only a run tells."""
    for survey in study.rds_surveys:
        yield from ((survey.target, method, "") for method in ("sspse", "sspse_plain"))
        if "crowd_guess" in study.layout(survey).variables():
            yield from ((survey.target, "crowd", label) for label in ("mean", "median"))
    for count in study.multipliers:
        if analyses.members(study, count.survey):
            yield analyses.target(study, count.survey), "multiplier", count.indicator
    seconds = [pair.second for pair in study.settings.recaptures.values()]
    for row in [*study.captures, *(row for row in study.surveys if row.survey in seconds)]:
        yield row.target, "capture_recapture", ""
    yield from ((target, "scale_up", "") for target in size_methods.targets(study))
    yield from ((row.target, "other", row.label) for row in study.other_estimates)
