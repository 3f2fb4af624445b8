"""Indicators from round to round, and several areas' as one."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.report import words
from hiddenpop.report.disclosure import Rule
from hiddenpop.report.document import Block, Figure, Heading, Number, Paragraph, Table
from hiddenpop.report.plots.areas import changes
from hiddenpop.report.plots.style import rows_height
from hiddenpop.report.published import Published
from hiddenpop.study.settings import DisclosureSettings

MOST_FIGURES, MOST_DRAWN = 4, 20


def _without_withheld(table: pd.DataFrame, _: DisclosureSettings) -> pd.DataFrame:
    """A difference or an average, less its published parts, would give the withheld one."""
    return table[~table["withheld"]].drop(columns="withheld")


TABLES = {
    "round_changes": Rule(surveys=("survey", "from_survey"), coarsen=_without_withheld),
    "combined_indicators": Rule(coarsen=_without_withheld),
}


def chapter(results: Published) -> Iterator[Block]:
    yield from _changes(results)
    yield from _combined(results)


def _footnote(results: Published, lines: Sequence[dict[str, str]], rows: Sequence[Any]) -> str:
    cells = "".join(cell for line in lines for cell in line.values() if isinstance(cell, Number))
    meanings = ["* Doubtful in one of the surveys, whose chapter says why.", results.few_people]
    marks = [meaning for meaning in meanings if meaning[0] in cells]
    return " ".join([*marks, *dict.fromkeys(row.note for row in rows if row.note)])


def _changes(results: Published) -> Iterator[Block]:
    rows = [row for row in results.rows("round_changes") if pd.isna(row.by)]
    if not rows:
        return
    yield Heading("Changes between rounds")
    yield Paragraph(
        "A change is called a rise or a fall only if its interval leaves out zero. Unclear does "
        "not mean unchanged: the surveys may be too small to show a change that matters. Where "
        f"nothing has changed, about one comparison in {results.one_in} "
        "still shows a rise or a fall. So can a survey that reaches different people than before."
    )
    places = groupby(rows, lambda row: words.joined(row.population, row.area))
    for position, (name, group) in enumerate(places):
        place = sorted(group, key=lambda row: (row.year, -row.from_year))
        yield Heading(f"{name}, between rounds", 2)
        years = max((row.year, row.from_year) for row in place)
        latest = [row for row in place if (row.year, row.from_year) == years]
        clear = [
            f"{words.indicator_name(row)} ({_verdict(row).lower()})"
            for row in latest
            if row.differs
        ]
        span = f"from {years[1]} to {years[0]}"
        yield Paragraph(
            f"Clear changes {span}: {words.listed(clear)}."
            if clear
            else f"No indicator changed clearly {span}."
        )
        shares = [r for r in latest if r.statistic == "share" and pd.notna(r.lower)][:MOST_DRAWN]
        if shares and position < MOST_FIGURES:
            yield Figure(
                f"{name}: changes {span}, with {results.level} intervals",
                "; ".join(f"{words.indicator_name(row)}: {_difference(row)}" for row in shares),
                changes,
                {
                    "names": [words.indicator_name(row) for row in shares],
                    "points": np.array([[r.difference, r.lower, r.upper] for r in shares]),
                },
                wide=True,
                height=rows_height(len(shares)),
            )
        order = {
            label: at
            for at, label in enumerate(dict.fromkeys(map(words.indicator_name, latest + place)))
        }
        place.sort(key=lambda row: order[words.indicator_name(row)])
        lines = [_change_row(results, row) for row in place]
        yield Table.of(
            f"{name}: changes between rounds, with {results.level} intervals",
            lines,
            footnote=_footnote(results, lines, place),
        )
    yield Paragraph(
        "Changes in shares are in percentage points. The rounds are taken as independent, and each "
        "interval is built from the two rounds' own. Indicators are matched by name. A comparison "
        "is left out if either round's figure is withheld. Changes within groups are in "
        "tables/round_changes.csv."
    )


def _verdict(row: Any) -> str:
    return ("Rise" if row.difference > 0 else "Fall") if row.differs else "Unclear"


def _difference(row: Any) -> Number:
    scale, places = (100, 1) if row.statistic == "share" else (1, words.places_of(row.estimate))

    def signed(value: float) -> Number:
        value = round(scale * value, places) or 0.0
        return Number("+" * (value > 0) + f"{value:,.{places}f}".replace("-", "−"))

    return words.with_interval(row._replace(estimate=row.difference), signed)


def _change_row(results: Published, row: Any) -> dict[str, str]:
    return {
        "Indicator": words.indicator_among(row),
        "Rounds": f"{row.from_year}–{row.year}",
        "Before": words.style_of(row)(row.from_estimate),
        "After": words.style_of(row)(row.estimate),
        "Change": Number(_difference(row) + results.marks(row, min(row.n, row.from_n))),
        "Verdict": _verdict(row),
    }


def _combined(results: Published) -> Iterator[Block]:
    rows = [row for row in results.rows("combined_indicators") if pd.isna(row.by)]
    if not rows:
        return
    yield Heading("The surveyed areas combined")
    yield Paragraph(
        "These figures describe the surveyed areas together, not the nation. Each area counts by "
        "the number of people whom the figure is about, taken from its consensus size, and not by "
        "the size of its survey. The intervals carry the uncertainty of the surveys and the sizes."
    )
    for name, group in groupby(rows, lambda row: words.joined(row.population, row.year)):
        same = list(group)
        if same[0].status == "excluded":
            yield Paragraph(f"{name}: {same[0].note}")
            continue
        lines = [
            {
                "Indicator": words.indicator_among(row),
                "Areas": words.count(row.areas),
                "n": words.count(row.n),
                f"Estimate ({results.level} interval)": Number(
                    words.with_interval(row, words.style_of(row)) + results.marks(row, row.n)
                ),
            }
            for row in same
        ]
        yield Table.of(
            f"{name}: {same[0].area_names} combined",
            lines,
            footnote=_footnote(results, lines, same),
        )
    yield Paragraph(
        "A figure is left out if an area's withheld figure could be worked out from it. "
        "Figures for groups are in tables/combined_indicators.csv."
    )
