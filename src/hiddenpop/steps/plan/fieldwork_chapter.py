"""A survey under way, as a section of the planning chapter."""

import math
from collections.abc import Iterator

import pandas as pd

from hiddenpop.notes import decode, text_of
from hiddenpop.report import words
from hiddenpop.report.document import Block, Figure, Heading, Number, Paragraph, Table
from hiddenpop.report.published import Published
from hiddenpop.steps.plan import plots

MOST_FIGURES = 7
SLIGHT = 0.03
"""A narrowing of the interval, in log N, that is not worth enrolling for."""
POINTS = ["more", "estimate", "lower", "upper"]


def fieldwork(results: Published, survey: str) -> Iterator[Block]:
    sizes = results.table("fieldwork_sizes", survey=survey)
    yield Heading(f"During fieldwork: {survey}", 2)
    if sizes["enrolled"].isna().all():
        yield Paragraph("Too few people have enrolled so far for anything to be shown.")
        return
    yield Paragraph(_outlook(sizes))
    drawn = sizes.dropna(subset="estimate")
    if len(drawn):
        yield Table.of(
            f"{survey}: the consensus on the size as enrolment went on, and the forecast",
            (
                {
                    "Enrolled": Number(f"{row.more:,} more")
                    if row.more
                    else words.count(row.enrolled),
                    f"Size ({results.level} interval)": words.with_interval(row, words.rough_size),
                    "Upper ÷ lower": words.number(row.upper / row.lower),
                    "Note": text_of(decode(row.notes)),
                }
                for row in sizes.itertuples()
            ),
        )
    indicators = results.table("fieldwork_indicators", survey=survey).dropna(subset="estimate")
    series = [
        rows for _, rows in indicators.groupby(["indicator", "category"], dropna=False, sort=False)
    ]
    yield Table.of(
        f"{survey}: each indicator so far, and its margin with more respondents",
        map(_indicator_cells, series),
        footnote=f"A margin is half the width of the {results.level} interval. Forecasts suppose "
        "that recruitment goes on as it has.",
    )
    if len(drawn):
        points = drawn[POINTS].assign(people=drawn["enrolled"])
        yield _figure(f"{survey}: the size", points, "size", "People enrolled")
    for rows in [rows for rows in series if rows["category"].isna().all()][:MOST_FIGURES]:
        first, points = rows.iloc[0], rows[POINTS].assign(people=rows["answers"])
        yield _figure(
            f"{survey}: {words.indicator_name(first)}",
            points,
            first["statistic"],
            "People who answered",
        )


def _outlook(sizes: pd.DataFrame) -> str:
    today = sizes[sizes["more"] == 0].iloc[-1]
    ahead = sizes[sizes["more"] > 0].dropna(subset="estimate")
    opening = f"So far about {words.count(today['enrolled'])} people have enrolled."
    if ahead.empty:
        return f"{opening} {text_of(decode(sizes['notes'].iloc[-1]))}"
    last, now = ahead.iloc[-1], today["upper"] / today["lower"]
    then = last["upper"] / last["lower"]
    return (
        f"{opening} The upper end of the size's interval is {words.number(now)} times its lower "
        f"end. With {last['more']:,} more respondents, expect {words.number(then)} (simulation "
        f"error {then * last['log_width_error']:.2f})."
        + " That is next to no gain: enrol more for the indicators' sake, not for the size."
        * (math.log(then) > (1 - SLIGHT) * math.log(now))
    )


def _indicator_cells(rows: pd.DataFrame) -> dict[str, str]:
    past = list(rows[rows["more"] == 0].itertuples())
    today = past[-1]
    style = words.style_of(today)
    halfway = min(past, key=lambda row: abs(row.answers - today.answers / 2))
    cells = {
        "Indicator": words.indicator_name(today),
        "About halfway": Number() if halfway is today else words.with_interval(halfway, style),
        "Today": words.with_interval(today, style),
    }
    for row in (today, *rows[rows["more"] > 0].itertuples()):
        margin = style((row.upper - row.lower) / 2)
        cells[f"{row.more:,} more" if row.more else "Margin"] = Number(margin and f"±{margin}")
    return cells


def _figure(subject: str, points: pd.DataFrame, scale: str, label: str) -> Figure:
    style = words.percent if scale == "share" else words.number
    return Figure(
        f"{subject}, as enrolment went on",
        "; ".join(
            f"{'Forecast at' if row.more else 'At'} {words.count(row.people)} people: "
            + words.with_interval(row, style)
            for row in points.itertuples()
        ),
        plots.enrolment,
        {"points": points, "scale": scale, "label": label},
        height=1.8,
    )
