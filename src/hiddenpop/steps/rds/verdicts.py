"""An RDS survey's checks in words, and the choice of indicators to plot."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from hiddenpop.notes import decode, text_of
from hiddenpop.report import words
from hiddenpop.report.document import Notice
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
MOST_PLOTTED, MOST_MEANS = 5, 2
"""Multiplier questions are plotted however many they are."""
MOST_SENTENCES, MOST_NAMES = 3, 4


def _quoted(name: str) -> str:
    return f"“{words.spaced(name)}”"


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
        """Multiplier questions, then failures, then yes-or-no questions put to everybody."""
        failed = {(row.indicator, words.text(row.category)) for row in self.failed}

        def rank(row: Any) -> tuple[Any, ...]:
            return (
                row.indicator not in self.multipliers,
                (row.indicator, words.text(row.category)) not in failed,
                row.statistic != "share",
                bool(words.among(row)),
                pd.notna(row.category),
                -row.estimate if pd.notna(row.category) else 0,
            )

        best: dict[str, Any] = {}
        for row in sorted((row for row in self.lead if pd.isna(row.bound)), key=rank):
            best.setdefault(row.indicator, row)
        counted = sum(name in self.multipliers for name in best)
        return list(best.values())[: max(MOST_PLOTTED, counted + 2)]

    def notice(self) -> Notice:
        about = defaultdict(list)
        for row in self.failed:
            about[row.check, decode(row.notes)].append(
                words.spaced(row.indicator) or "whole survey"
            )
        return Notice(
            "Failed checks",
            [
                f"{CHECKS[check]} ({words.some_of(n, 12)}). {text_of(notes)}"
                for (check, notes), n in about.items()
            ],
        )

    def said(self, check: str) -> str:
        """The check's sentences, with the indicators named unless one sentence fits them all."""
        rows = [row for row in self.verdicts if row.check == check]
        about = defaultdict(list)
        for row in [row for row in rows if pd.notna(row.indicator)] or rows:
            named = words.indicator_name(row) if check == "differential_activity" else row.indicator
            about[row.passed is False, decode(row.notes)].append(words.spaced(named))
        order = sorted(about, key=lambda key: (not key[0], len(about[key])))
        shown = order if len(order) <= MOST_SENTENCES else order[: MOST_SENTENCES - 1] + order[-1:]
        sentences: list[str] = []
        for failed, notes in shown:
            names = about[failed, notes]
            who = f"For {words.some_of(list(map(_quoted, names)), MOST_NAMES)}: "
            if shown == order and (failed, notes) == order[-1] and len(names) > 2 and not failed:
                who = "For the rest: "
            is_named = any(names) and (failed or len(order) > 1)
            sentences += ["FAILED. " * failed + who * is_named + notes[0], *notes[1:]]
        # Advice that several of them end with is given once.
        once = dict.fromkeys(sentences)
        return " ".join([*once, *["More are in tables/diagnostics.csv."] * (shown != order)])

    def rows(self, table: str, lead: Any = None) -> list[Any]:
        """The survey's rows of a table, or those about one of the lead estimates."""
        match = {} if lead is None else {"indicator": lead.indicator, "category": lead.category}
        return self.results.rows(table, survey=self.survey, **match)

    def panels(self, checks: Sequence[str]) -> list[tuple[list[Any], bool]]:
        """Each figure's indicators, and whether they are shares, which can go on one scale.

        A mean needs a figure of its own, and gets one if it failed or there are no shares.
        """
        shares = [row for row in self.plotted if row.statistic == "share"]
        failed = {row.indicator for row in self.failed if row.check in checks}
        means = [row for row in self.plotted if row.statistic == "mean"]
        means = [row for row in means if row.indicator in failed or not shares]
        return [(shares, True), *(([row], False) for row in means[:MOST_MEANS])]
