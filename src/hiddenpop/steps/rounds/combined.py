"""The surveyed areas' indicators as one."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import pandas as pd

from hiddenpop.notes import decode, text_of
from hiddenpop.report import words
from hiddenpop.report.document import Block, Heading, Number, Paragraph, Table
from hiddenpop.report.published import Published


def footnote_of(results: Published, lines: Sequence[dict[str, str]], rows: Sequence[Any]) -> str:
    cells = "".join(cell for line in lines for cell in line.values() if isinstance(cell, Number))
    meanings = ["* Doubtful in one of the surveys, whose chapter says why.", results.few_people]
    marks = [meaning for meaning in meanings if meaning[0] in cells]
    notes = dict.fromkeys(note for row in rows for note in decode(row.notes))
    return " ".join(filter(None, [*marks, text_of(notes)]))


def combined(results: Published) -> Iterator[Block]:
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
            yield Paragraph(f"{name}: {text_of(decode(same[0].notes))}")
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
            footnote=footnote_of(results, lines, same),
        )
    yield Paragraph("Figures for groups are in tables/combined_indicators.csv.")
