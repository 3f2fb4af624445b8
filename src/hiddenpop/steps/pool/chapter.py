"""Pools. Their sections close the chapter on weighted surveys, which has their heading."""

from collections.abc import Iterator
from typing import Any

from hiddenpop.report import words
from hiddenpop.report.document import Block, Figure, Heading, Paragraph, Table
from hiddenpop.report.plots import samples as plots
from hiddenpop.report.plots.style import rows_height
from hiddenpop.report.published import Published
from hiddenpop.steps.probability.chapter import MOST_FIGURES, estimates, tests_table

FACTORS = {
    "effective_size": "in proportion to its effective sample size",
    "size": "in proportion to its sample size",
    "equal": "equally",
}


def chapter(results: Published) -> Iterator[Block]:
    for place, name in enumerate(results.settings.pools):
        yield Heading(f"Pool: {name}", 2)
        yield from _pool(results, name, with_figure=place < MOST_FIGURES)
        yield from estimates(results, name)
        yield tests_table(results, name)


def _pool(results: Published, name: str, *, with_figure: bool) -> Iterator[Block]:
    pool, rows = results.settings.pools[name], results.rows("pools", pool=name)
    rule = pool.factors or "effective_size"
    how = FACTORS[rule] if isinstance(rule, str) else "as the settings say"
    if pool.overlap:
        how = f"in full for people whom only it could reach, and {how} for those in both frames"
    elif rows[0].by_population_size:
        how = "in proportion to the size of its population"
    yield Paragraph(
        f"This pool joins {words.listed(pool.surveys)} into one sample. Each survey counts {how}, "
        "and keeps its own design in the intervals. Where the surveys differ, the pool gives their "
        "average."
    )
    yield Table.of(
        f"{name}: each survey's factor, and the effective sample gained by pooling",
        (
            {
                "Survey": row.survey,
                "Respondents (about)": words.count(row.n),
                "Effective size": words.count(row.effective_n),
                "Factor": words.percent(row.factor),
                "Effective size of the pool": words.count(row.pooled_effective_n),
                "Gained over this survey alone": words.count(row.effective_n_gained),
            }
            for row in rows
        ),
    )
    shares = {
        survey: _shares(results, survey) for survey in [*pool.surveys[: plots.MOST_SERIES], name]
    }
    if with_figure and (names := list(shares[name])[: plots.MOST_ROWS // len(shares)]):
        yield Figure(
            f"{name}: the pool beside its surveys, with {results.level} intervals",
            "; ".join(
                f"{words.spaced(indicator)} in {survey}: {words.percent(own[indicator][0])}"
                for indicator in names
                for survey, own in shares.items()
                if indicator in own
            ),
            plots.side_by_side,
            {"names": names, "series": shares},
            wide=True,
            height=rows_height(len(names) * len(shares) // 2 + 2),
        )


def _shares(results: Published, survey: str) -> dict[str, list[Any]]:
    rows = results.rows("indicators", survey=survey, default=True, by=None, category=None)
    return {
        row.indicator: [row.estimate, row.lower, row.upper]
        for row in rows
        if row.statistic == "share" and words.text(row.estimate)
    }
