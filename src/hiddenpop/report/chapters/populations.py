"""A chapter for each population: every target's evidence, and the change between rounds."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pandas as pd

from hiddenpop.report import words
from hiddenpop.report.chapters.recruitment import enrolment_figure, tree_figure
from hiddenpop.report.chapters.summary import TRUST
from hiddenpop.report.disclosure import Rule
from hiddenpop.report.document import Block, Bullets, Figure, Heading, Paragraph, Table
from hiddenpop.report.plots import sizes as plots
from hiddenpop.report.plots.style import rows_height
from hiddenpop.report.published import Published, target_of

TABLES = {"size_sensitivity": Rule(), "trends": Rule(), "distributions": Rule(listed=False)}


def chapter(results: Published) -> Iterator[Block]:
    for population, targets in groupby(results.rows("targets"), lambda row: row.population):
        yield Heading(population)
        if (about := results.settings.populations.get(population)) and about.definition:
            yield Paragraph(about.definition)
        for _, same_area in groupby(targets, lambda row: words.text(row.area)):
            rounds = list(same_area)
            for target in rounds:
                yield from _target(results, target)
            yield from _trend(results, rounds)


def _target(results: Published, target: Any) -> Iterator[Block]:
    name, match = words.target_name(target), target_of(target)
    sizes = [row for row in results.rows("sizes", **match) if row.method != "national"]
    several = len({row.survey for row in sizes if pd.notna(row.survey)}) > 1

    def source(row: Any) -> str:
        return words.method_name(row) + f" ({row.survey})" * (several and pd.notna(row.survey))

    yield Heading(name, 2)
    yield Paragraph(_verdict(results, target, sizes[-1]))
    if drawn := [row for row in sizes if pd.notna(row.estimate) or pd.notna(row.lower)]:
        columns = ["estimate", "lower", "upper", "status", "method"]
        yield Figure(
            f"{name}: each estimate with its {results.level} interval, against the experts' range",
            "; ".join(f"{source(row)}: {words.with_interval(row)}" for row in drawn),
            plots.all_methods,
            {
                "names": [source(row) for row in drawn],
                "sizes": pd.DataFrame(drawn)[columns],
                "widest": [target.expert_low, target.expert_high],
                "agreed": [target.agreed_low, target.agreed_high],
                "median": target.expert_median,
            },
            wide=True,
            height=rows_height(len(drawn)),
        )
    yield _sources_table(results, name, sizes, source)
    notes: dict[str, list[str]] = {}
    for row in sizes[:-1]:
        notes.setdefault(row.note, []).append(source(row))
    yield Bullets([f"{'; '.join(names)}. {note}" for note, names in notes.items() if note])
    yield from _beliefs(results, target)
    for survey in results.rows("surveys", **match, design="rds"):
        yield from tree_figure(results, survey)
        yield from enrolment_figure(results, survey)
    yield _sensitivity_table(results, target, several)


def _verdict(results: Published, target: Any, consensus: Any) -> str:
    word, meaning = TRUST[target.trust]
    if pd.isna(consensus.estimate):
        return consensus.note
    share = words.percent(consensus.share_of_adults, 2)
    ends = words.interval(consensus.lower, consensus.upper, words.rough_size)
    return (
        f"About {words.rough_size(consensus.estimate)} people ({results.level} interval {ends})"
        + f", or {share} of adults" * bool(share)
        + f". {word}: {meaning} {consensus.note}"
        + " The data are outdated." * results.is_outdated(target.year)
    )


def _sources_table(results: Published, name: str, sizes: list[Any], source: Any) -> Table:
    return Table.of(
        f"{name}: the evidence",
        (
            {
                "Method": source(row),
                "Estimate": words.size(row.estimate),
                f"{results.level} interval": words.interval(row.lower, row.upper),
                "Rating": words.text(row.rating),
                "Status": row.status,
                "Weight": words.percent(row.weight, 0),
                "Influence": words.percent(plots.as_change(row.influence), 0),
            }
            for row in sizes
        ),
        footnote="Influence is how far the consensus moves, on average, without that source.",
    )


def _beliefs(results: Published, target: Any) -> Iterator[Figure]:
    curves = [
        r for r in results.rows("distributions", **target_of(target)) if r.method != "sspse_plain"
    ]
    for (method, survey), rows in groupby(curves, lambda row: (row.method, words.text(row.survey))):
        pair = {row.kind: row for row in rows}
        medians = {kind: words.size(plots.median(row)) for kind, row in pair.items()}
        what = f"SS-PSE in {survey}" if survey else f"The consensus for {words.target_name(target)}"
        yield Figure(
            f"{what}: belief before (prior) and after the data (posterior)",
            f"{words.METHODS[method]}. "
            + " ".join(f"The {k} median is {m}." for k, m in medians.items()),
            plots.prior_and_posterior,
            {kind: plots.outline(row) for kind, row in pair.items()},
            height=2.0,
        )


def _sensitivity_table(results: Published, target: Any, several: bool) -> Table:
    def change(row: Any) -> str:
        first, _, rest = row.change.partition(" ")
        method, _, label = rest.partition(" ")
        if first == "Without" and method in words.METHODS:
            return f"Without {words.METHODS[method]}" + f": {words.spaced(label)}" * bool(label)
        return str(row.change)

    return Table.of(
        f"{words.target_name(target)}: what if",
        (
            {
                "Estimate": words.METHODS[row.method],
                "Change": change(row) + f" ({row.survey})" * (several and pd.notna(row.survey)),
                f"Size ({results.level} interval)": words.with_interval(row),
            }
            for row in results.rows("size_sensitivity", **target_of(target))
        ),
    )


def _trend(results: Published, rounds: list[Any]) -> Iterator[Block]:
    first = rounds[0]
    trends = results.rows("trends", population=first.population, area=first.area)
    if not trends:
        return
    name = ", ".join(filter(None, [first.population, words.text(first.area)]))
    yield Heading(f"{name}: change over time", 2)
    yield Table.of(
        f"{name}: the later consensus over the earlier",
        (
            {
                "Rounds": f"{row.from_year} to {row.year}",
                "Ratio": words.number(row.ratio, 2),
                f"{results.level} interval": words.interval(
                    row.lower, row.upper, lambda v: words.number(v, 2)
                ),
                "In words": row.sentence,
            }
            for row in trends
        ),
        footnote="An interval that spans 1 does not mean that the size is unchanged.",
    )
    for method in ("consensus", "sspse"):
        years: dict[str, dict[str, Any]] = {}
        for target in rounds:
            for row in results.rows("distributions", **target_of(target), method=method):
                years.setdefault(words.text(target.year), {})[row.kind] = row
        if len(years) > 1:
            yield Figure(
                f"{name}, {words.METHODS[method]}: each round's prior (left) and posterior (right)",
                "; ".join(
                    f"{y}: {words.size(plots.median(p['posterior']))}" for y, p in years.items()
                ),
                plots.mirrored,
                {
                    "years": {
                        y: {k: plots.outline(r) for k, r in p.items()} for y, p in years.items()
                    }
                },
            )
