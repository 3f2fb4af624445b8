"""An RDS survey's checks: those that failed, and each one's figure with its sentences."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import pandas as pd

from hiddenpop.report import words
from hiddenpop.report.chapters.indicators import indicator_name, some_of
from hiddenpop.report.document import Block, Bullets, Figure, Heading, Notice
from hiddenpop.report.plots import diagnostics as plots
from hiddenpop.report.published import Published

CHECKS = {
    "convergence": "Convergence",
    "bottleneck": "Bottlenecks",
    "homophily": "Homophily",
    "differential_activity": "Differential activity",
    "population_size": "Population size",
    "seeds": "Seeds",
    "missing_degree": "Missing sizes",
    "waves": "Waves",
    "chains": "Chains",
    "heaping": "Heaping",
    "largest_weight": "Largest weight",
    "degree_by_enrolment": "Enrolment",
}
RERUNS = ("population_size", "seeds", "missing_degree")
RERUN_NAMES = ("Other population sizes", "First waves left out", "Missing sizes refilled")
MOST_PLOTTED, MOST_MEANS, MOST_SENTENCES = 5, 2, 3
"""Multiplier questions are plotted however many they are."""


@dataclass(frozen=True)
class Checks:
    results: Published
    survey: str
    multipliers: Collection[str]

    @cached_property
    def verdicts(self) -> list[Any]:
        return self.results.rows("diagnostics", survey=self.survey)

    @cached_property
    def failed(self) -> list[Any]:
        return [row for row in self.verdicts if row.passed is False]

    @property
    def failures(self) -> str:
        return words.listed(CHECKS[row.check].lower() for row in self.failed).capitalize()

    @cached_property
    def lead(self) -> list[Any]:
        """The published estimates for the whole survey, without quantiles."""
        rows = self.results.rows("indicators", survey=self.survey, by=None, default=True)
        return [row for row in rows if pd.notna(row.estimate) and row.statistic != "quantile"]

    @cached_property
    def plotted(self) -> list[Any]:
        """Multiplier questions, then failures, then yes-or-no questions put to everybody.

        One category stands for its question, since all of them would give each other away.
        """
        failed = {(row.indicator, words.text(row.category)) for row in self.failed}

        def rank(row: Any) -> tuple[Any, ...]:
            return (
                row.indicator not in self.multipliers,
                (row.indicator, words.text(row.category)) not in failed,
                row.statistic != "share",
                row.numerator in (0, row.n),
                pd.notna(getattr(row, "among", None)),
                pd.notna(row.category),
                -row.numerator if pd.notna(row.category) else 0,
            )

        best: dict[str, Any] = {}
        for row in sorted(self.lead, key=rank):
            best.setdefault(row.indicator, row)
        counted = sum(name in self.multipliers for name in best)
        return list(best.values())[: max(MOST_PLOTTED, counted + 2)]

    def notice(self) -> Notice:
        about = defaultdict(list)
        for row in self.failed:
            about[row.check, row.sentence].append(words.spaced(row.indicator) or "whole survey")
        return Notice(
            "Failed checks",
            [f"{CHECKS[check]} ({some_of(n, 12)}). {text}" for (check, text), n in about.items()],
        )

    def blocks(self) -> Iterator[Block]:
        """Figures of failed checks come first. A check with nothing to plot keeps its sentences."""
        parts: list[tuple[Sequence[str], Callable[[], Iterator[Figure]]]] = [
            (["convergence"], self._convergence),
            (["bottleneck"], self._bottlenecks),
            (["homophily"], self._homophily),
            (["differential_activity"], self._activity),
            (RERUNS, self._sensitivity),
            (["waves", "chains"], self._recruitment),
            (["heaping"], self._heaping),
        ]
        failing = {row.check for row in self.failed}
        parts.sort(key=lambda part: failing.isdisjoint(part[0]))
        unplotted = []
        yield Heading("Checks", 3)
        for checks, figures in parts:
            yield from (drawn := list(figures()))
            unplotted += [] if drawn else checks
        yield from self._network_fit()
        said = {c: self._said(c) for c in (*unplotted, "largest_weight", "degree_by_enrolment")}
        yield Bullets([f"{CHECKS[check]}. {text}" for check, text in said.items() if text])

    def _said(self, check: str) -> str:
        """The check's sentences, with the indicators named unless one sentence fits them all."""
        rows = [row for row in self.verdicts if row.check == check]
        about = defaultdict(list)
        for row in [row for row in rows if pd.notna(row.indicator)] or rows:
            named = indicator_name(row) if check == "differential_activity" else row.indicator
            about[row.passed is False, row.sentence].append(words.spaced(named))
        usual = max(about, key=lambda key: (not key[0], len(about[key])), default=None)
        order = sorted(about, key=lambda key: (not key[0], key == usual))
        shown = order if len(order) <= MOST_SENTENCES else [*order[: MOST_SENTENCES - 1], usual]
        sentences = []
        for key in shown:
            assert key
            who = some_of(about[key], 4)
            if key[0]:
                who = f"FAILED for {who}: " if who else "FAILED: "
            elif len(order) == 1:
                who = ""
            else:
                who = "Otherwise: " if key == usual and shown == order else f"For {who}: "
            sentences.append(who + key[1])
        return " ".join(sentences) + " More in tables/diagnostics.csv." * (shown != order)

    def _rows(self, table: str, lead: Any) -> list[Any]:
        match = {"indicator": lead.indicator, "category": lead.category}
        return self.results.rows(table, survey=self.survey, **match)

    def _panels(self, checks: Sequence[str]) -> Iterator[tuple[list[Any], bool]]:
        """Shares go on one scale. A mean needs its own, and gets it if it failed or is alone."""
        shares = [row for row in self.plotted if row.statistic == "share"]
        failed = {row.indicator for row in self.failed if row.check in checks}
        means = [
            r
            for r in self.plotted
            if r.statistic == "mean" and (r.indicator in failed or not shares)
        ]
        yield from ([(shares, True)] + [([row], False) for row in means[:MOST_MEANS]])

    def _figure(
        self, title: str, said: str, alt: str, draw: Callable[..., None], rows: int, **data: Any
    ) -> Figure:
        height = max(1.6, 0.6 + 0.24 * rows)
        return Figure(f"{title} in {self.survey}. {said}".strip(), alt, draw, data, height=height)

    def _convergence(self) -> Iterator[Figure]:
        said = self._said("convergence")
        for panel, percent in self._panels(["convergence"]):
            curves = [
                (indicator_name(lead), [p.n for p in points], [p.estimate for p in points])
                for lead in panel
                if len(points := self._rows("convergence", lead)) > 1
            ]
            if curves:
                style = words.percent if percent else words.number
                alt = "; ".join(f"{c}: from {style(y[0])} to {style(y[-1])}" for c, _, y in curves)
                yield self._figure(
                    "Convergence",
                    said,
                    alt,
                    plots.convergence,
                    len(panel) + 1,
                    curves=curves,
                    percent=percent,
                )
                said = ""

    def _bottlenecks(self) -> Iterator[Figure]:
        said = self._said("bottleneck")
        for panel, percent in self._panels(["bottleneck"]):
            found = [(lead, self._rows("bottlenecks", lead)) for lead in panel]
            if found := [(lead, chains) for lead, chains in found if len(chains) > 1]:
                style = words.percent if percent else words.number
                alt = "; ".join(
                    f"{indicator_name(lead)}: chains range from "
                    + words.interval(min(ends := [c.estimate for c in chains]), max(ends), style)
                    for lead, chains in found
                )
                yield self._figure(
                    "Bottlenecks by seed",
                    said,
                    alt,
                    plots.bottlenecks,
                    len(panel) + 1,
                    names=[indicator_name(lead) for lead, _ in found],
                    overall=[lead.estimate for lead, _ in found],
                    chains=[(at, c.estimate, c.n) for at, (_, cs) in enumerate(found) for c in cs],
                    percent=percent,
                )
                said = ""

    def _stalks(self, check: str, column: str, label: str, neutral: int) -> Iterator[Figure]:
        """To the nearest 0.05, which is too rough to work a count back from."""
        found = [
            (indicator_name(lead), round(20 * value) / 20)
            for lead in self.plotted
            for row in self._rows(check, lead)
            if pd.notna(value := getattr(row, column))
        ]
        if found:
            names, values = map(list, zip(*found, strict=True))
            top = max(neutral + 1, math.ceil(max(values)))
            ticks = sorted({0, neutral or 0.5, top})
            alt = f"{label}. " + "; ".join(f"{name}: {value:g}" for name, value in found)
            yield self._figure(
                CHECKS[check],
                self._said(check),
                alt,
                plots.against_reference,
                len(found),
                names=names,
                values=values,
                label=label,
                neutral=neutral,
                ticks=ticks,
            )

    def _homophily(self) -> Iterator[Figure]:
        return self._stalks("homophily", "correlation", "Correlation with the recruiter", 0)

    def _activity(self) -> Iterator[Figure]:
        return self._stalks("differential_activity", "ratio", "Network size, over others'", 1)

    def _sensitivity(self) -> Iterator[Figure]:
        said = " ".join(filter(None, map(self._said, RERUNS)))
        for panel, percent in self._panels(RERUNS):
            found = [(lead, rows) for lead in panel if (rows := self._rows("sensitivity", lead))]
            changes: dict[str, tuple[int, list[int], list[float]]] = {}
            for place, (check, kind) in enumerate(zip(RERUNS, RERUN_NAMES, strict=True)):
                for at, (_, rows) in enumerate(found):
                    for row in (row for row in rows if row.check == check):
                        _, places, values = changes.setdefault(kind, (place, [], []))
                        places.append(at)
                        values.append(row.change * (100 if percent else 1))
            if changes:
                label = "Change, in percentage points" if percent else "Change in the mean"
                alt = f"{label}. " + "; ".join(
                    f"{kind}: up to {words.number(max(map(abs, values)), 2)}"
                    for kind, (_, _, values) in changes.items()
                )
                yield self._figure(
                    "Sensitivity",
                    said,
                    alt,
                    plots.sensitivity,
                    len(panel) + 1,
                    names=[indicator_name(lead) for lead, _ in found],
                    changes=changes,
                    label=label,
                )
                said = ""

    def _recruitment(self) -> Iterator[Figure]:
        waves = self.results.rows("recruitment_by_wave", survey=self.survey)
        chains = self.results.rows("recruitment_by_seed", survey=self.survey)
        bars = {
            "Wave": [(_span(row.first_wave, row.last_wave), row.n) for row in waves],
            "Seed": [
                (_span(last - row.seeds + 1, last), row.n)
                for row, last in zip(chains, accumulate(row.seeds for row in chains), strict=True)
            ],
        }
        alt = " ".join(
            f"People by {way.lower()}: " + "; ".join(f"{name}: {n}" for name, n in parts[:20]) + "."
            for way, parts in bars.items()
        )
        said = f"{self._said('waves')} {self._said('chains')}"
        yield self._figure(
            "Recruitment by wave and seed", said, alt, plots.recruitment, 2, bars=bars
        )

    def _heaping(self) -> Iterator[Figure]:
        bins = [r for r in self.results.rows("heaping", survey=self.survey) if pd.notna(r.share)]
        if bins:
            names = [f"{r.low}+" if pd.isna(r.high) else _span(r.low, r.high) for r in bins]
            shares = [row.share for row in bins]
            alt = "Multiples of 5 among network sizes of " + "; ".join(
                f"{name}: {words.percent(share, 0)}"
                for name, share in zip(names, shares, strict=True)
            )
            yield self._figure(
                "Heaping",
                self._said("heaping"),
                alt,
                plots.heaping,
                len(bins) // 2,
                names=names,
                shares=shares,
            )

    def _network_fit(self) -> Iterator[Figure]:
        bins = self.results.rows("network_fit", survey=self.survey)
        if len(bins) > 1:
            total = sum(row.expected for row in bins)
            reported = [row.observed / total for row in bins]
            predicted = [row.expected / total for row in bins]
            gap = sum(abs(r - p) for r, p in zip(reported, predicted, strict=True) if pd.notna(r))
            said = (
                f"The model puts {words.percent(gap / 2, 0)} of people in another bin than they "
                "reported. A long run of bars above or below the line is a reason to doubt SS-PSE."
            )
            yield self._figure(
                "Network sizes as reported (bars) and as SS-PSE predicts (line)",
                said,
                said,
                plots.network_fit,
                0,
                lower=[row.lower for row in bins],
                reported=reported,
                predicted=predicted,
            )


def _span(first: float, last: float) -> str:
    return f"{first:g}" if first == last else f"{first:g}–{last:g}"
