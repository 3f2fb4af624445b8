"""The figures of an RDS survey's checks, each with its sentences as the caption."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import pandas as pd

from hiddenpop.report import words
from hiddenpop.report.document import Block, Bullets, Figure, Heading
from hiddenpop.steps.rds import plots
from hiddenpop.steps.rds.verdicts import CHECKS, Checks

RERUNS = {
    "population_size": "Other population sizes",
    "seeds": "First waves left out",
    "missing_degree": "Missing sizes refilled",
}


def diagnostics(checks: Checks) -> Iterator[Block]:
    """Figures of failed checks come first. A check with nothing to plot keeps its sentences."""
    activity = _stalks(checks, "differential_activity", "ratio", "Network size over others'", 1)
    homophily = _stalks(checks, "homophily", "correlation", "Correlation with the recruiter", 0)
    parts: list[tuple[str, Sequence[str], Iterator[Figure]]] = [
        ("Convergence", ["convergence"], _convergence(checks)),
        ("Bottlenecks by seed", ["bottleneck"], _bottlenecks(checks)),
        ("Homophily", ["homophily"], homophily),
        ("Differential activity", ["differential_activity"], activity),
        ("Sensitivity", list(RERUNS), _sensitivity(checks)),
        ("Recruitment by wave and seed", ["waves", "chains"], _recruitment(checks)),
        ("Heaping", ["heaping"], _heaping(checks)),
        ("Network sizes as reported (bars) and as SS-PSE predicts (line)", [], _fit(checks)),
    ]
    failing = {row.check for row in checks.failed}
    figures, unplotted = [], []
    for title, names, drawn in sorted(parts, key=lambda part: failing.isdisjoint(part[1])):
        said = {name: text for name in names if (text := checks.said(name))}
        for figure in drawn:
            caption = " ".join([f"{title} in {checks.survey}.", *said.values(), figure.caption])
            figures.append(replace(figure, caption=caption.strip()))
            said = {}
        unplotted += [f"{CHECKS[name]}: {text}" for name, text in said.items()]
    general = [checks.said("largest_weight"), checks.said("degree_by_enrolment")]
    yield Heading("Checks", 3)
    yield Bullets([" ".join(general), *unplotted])
    yield from figures


def _figure(alt: str, draw: Callable[..., None], rows: int, **data: Any) -> Figure:
    return Figure("", alt, draw, data, height=max(1.6, 0.6 + 0.24 * rows))


def _convergence(checks: Checks) -> Iterator[Figure]:
    for panel, percent in checks.panels(["convergence"]):
        curves = [
            (words.indicator_name(lead), [p.n for p in points], [p.estimate for p in points])
            for lead in panel
            if len(points := checks.rows("convergence", lead)) > 1
        ]
        if curves:
            style: words.Style = words.percent if percent else words.number
            alt = "; ".join(f"{c}: from {style(y[0])} to {style(y[-1])}" for c, _, y in curves)
            yield _figure(alt, plots.convergence, len(panel) + 1, curves=curves, percent=percent)


def _bottlenecks(checks: Checks) -> Iterator[Figure]:
    for panel, percent in checks.panels(["bottleneck"]):
        found = [(lead, checks.rows("bottlenecks", lead)) for lead in panel]
        if found := [(lead, chains) for lead, chains in found if len(chains) > 1]:
            style: words.Style = words.percent if percent else words.number
            ranges = {words.indicator_name(lead): [c.estimate for c in cs] for lead, cs in found}
            yield _figure(
                "; ".join(
                    f"{name}: chains range from {words.interval(min(each), max(each), style)}"
                    for name, each in ranges.items()
                ),
                plots.bottlenecks,
                len(panel) + 1,
                names=[words.indicator_name(lead) for lead, _ in found],
                overall=[lead.estimate for lead, _ in found],
                chains=[(at, c.estimate, c.n) for at, (_, cs) in enumerate(found) for c in cs],
                percent=percent,
            )


def _stalks(checks: Checks, table: str, column: str, label: str, neutral: int) -> Iterator[Figure]:
    found = [
        (words.indicator_name(lead), value)
        for lead in checks.plotted
        for row in checks.rows(table, lead)
        if pd.notna(value := getattr(row, column))
    ]
    if found:
        names, values = zip(*found, strict=True)
        top = max(neutral + 1, math.ceil(max(values)))
        yield _figure(
            f"{label}. " + "; ".join(f"{name}: {value:g}" for name, value in found),
            plots.against_reference,
            len(found),
            names=names,
            values=values,
            label=label,
            neutral=neutral,
            ticks=[0, neutral or 0.5, top],
        )


def _sensitivity(checks: Checks) -> Iterator[Figure]:
    for panel, percent in checks.panels(list(RERUNS)):
        found = [(lead, rows) for lead in panel if (rows := checks.rows("sensitivity", lead))]
        changes = {
            kind: [
                (at, row.change * (100 if percent else 1))
                for at, (_, rows) in enumerate(found)
                for row in rows
                if row.check == check
            ]
            for check, kind in RERUNS.items()
        }
        if found:
            label = "Change, in percentage points" if percent else "Change in the mean"
            alt = f"{label}. " + "; ".join(
                f"{kind}: up to {words.number(max(abs(change) for _, change in points), 2)}"
                for kind, points in changes.items()
                if points
            )
            names = [words.indicator_name(lead) for lead, _ in found]
            yield _figure(
                alt, plots.sensitivity, len(panel) + 1, names=names, changes=changes, label=label
            )


def _recruitment(checks: Checks) -> Iterator[Figure]:
    waves, chains = checks.rows("recruitment_by_wave"), checks.rows("recruitment_by_seed")
    seeds = zip(chains, accumulate(row.seeds for row in chains), strict=True)
    bars = {
        "Wave": [(_span(row.first_wave, row.last_wave), row.n) for row in waves],
        "Seed": [(_span(last - row.seeds + 1, last), row.n) for row, last in seeds],
    }
    bars = {way: [part for part in parts if pd.notna(part[1])] for way, parts in bars.items()}
    if all(bars.values()):
        alt = ". ".join(
            f"People by {way.lower()}, " + "; ".join(f"{name}: {n:g}" for name, n in parts[:20])
            for way, parts in bars.items()
        )
        yield _figure(alt, plots.recruitment, 2, bars=bars)


def _heaping(checks: Checks) -> Iterator[Figure]:
    shares = {
        f"{row.low}+" if pd.isna(row.high) else _span(row.low, row.high): row.share
        for row in checks.rows("heaping")
        if pd.notna(row.share)
    }
    if shares:
        alt = "; ".join(f"{name}: {words.percent(share, 0)}" for name, share in shares.items())
        alt = f"Multiples of 5 among network sizes of {alt}"
        yield _figure(alt, plots.heaping, len(shares) // 2, shares=shares)


def _fit(checks: Checks) -> Iterator[Figure]:
    bins = checks.rows("network_fit")
    if len(bins) > 1:
        total = sum(row.expected for row in bins)
        apart = sum(abs(row.observed - row.expected) for row in bins if pd.notna(row.observed))
        gap = f"The model puts {words.percent(apart / total / 2, 0)} of people in another bin."
        figure = _figure(
            f"Reported against predicted network sizes. {gap}",
            plots.network_fit,
            0,
            lower=[row.lower for row in bins],
            reported=[row.observed / total for row in bins],
            predicted=[row.expected / total for row in bins],
        )
        advice = "A long run of bars above or below the line is a reason to doubt SS-PSE."
        yield replace(figure, caption=f"{gap} {advice}")


def _span(first: float, last: float) -> str:
    return f"{first:g}" if first == last else f"{first:g}–{last:g}"
