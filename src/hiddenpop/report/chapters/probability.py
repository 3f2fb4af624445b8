"""Probability surveys, outcome-based samples and pools: their designs and estimates."""

from collections.abc import Iterator
from typing import Any

from hiddenpop.disclosure import models
from hiddenpop.disclosure.indicators import WITHHELD
from hiddenpop.disclosure.rules import Rule
from hiddenpop.report import words
from hiddenpop.report.chapters.indicators import indicator_tables
from hiddenpop.report.document import Block, Figure, Heading, Notice, Paragraph, Table
from hiddenpop.report.plots import samples as plots
from hiddenpop.report.plots.style import rows_height
from hiddenpop.report.published import Published
from hiddenpop.study.layouts import Layout
from hiddenpop.study.sample_layouts import OutcomeBasedLayout, ProbabilityLayout, is_weighted

TABLES = {
    "samples": Rule(
        plain="survey clusters degrees_of_freedom note doubt",
        counts="n effective_n",
        protect=models.designs,
    ),
    "pools": Rule(
        plain="pool survey by_population_size pooled_effective_n effective_n_gained factor",
        counts="n effective_n",
        protect=models.pools,
    ),
    "associations": Rule(
        plain="survey indicator grouping note status",
        rough="statistic numerator_df p_value",
        rests_on_n=True,
        fewest="numerator",
        protect=models.tests,
    ),
}
FACTORS = {
    "effective_size": "in proportion to its effective sample size",
    "size": "in proportion to its sample size",
    "equal": "equally",
}
MOST_FIGURES = 20


def chapter(results: Published) -> Iterator[Block]:
    layouts = {
        name: layout
        for name, layout in results.layouts.items()
        if isinstance(layout, ProbabilityLayout)
        or (isinstance(layout, OutcomeBasedLayout) and layout.indicators)
    }
    pools = results.settings.pools
    if not (layouts or pools):
        return
    yield Heading("Weighted surveys and pools" if pools else "Weighted surveys")
    yield Paragraph(
        "Each respondent is weighted to stand for others like them, so these figures describe the "
        "population and not just those who took part. Unequal weights cost precision: the "
        "effective size is the number of equally weighted people who would tell as much."
    )
    yield Table.of(
        "How much each sample tells",
        (
            {
                "Sample": row.survey,
                "Respondents (about)": words.count(row.n),
                "Effective size": words.count(row.effective_n),
                "Clusters": words.count(row.clusters),
                "Degrees of freedom": words.count(row.degrees_of_freedom),
            }
            for name in [*layouts, *pools]
            for row in results.rows("samples", survey=name)
        ),
        footnote="Clustering costs further precision, which the intervals allow for.",
    )
    for name, layout in layouts.items():
        yield Heading(name, 2)
        yield Paragraph(" ".join(_design(layout)))
        yield from estimates(results, name)
        yield _tests(results, name)
    for place, name in enumerate(pools):
        yield Heading(f"Pool: {name}", 2)
        yield from _pool(results, name, with_figure=place < MOST_FIGURES)
        yield from estimates(results, name)
        yield _tests(results, name)


def estimates(results: Published, name: str) -> Iterator[Block]:
    """A sample's indicators, after what a reader should know of its design."""
    [row] = results.rows("samples", survey=name)
    notes = [text for text in (row.doubt, row.note) if text not in ("", WITHHELD)]
    yield Notice("Before you use these figures", notes)
    yield from indicator_tables(results, name, doubts_told=bool(row.doubt))


def _design(layout: Layout) -> Iterator[str]:
    if not isinstance(layout, ProbabilityLayout):
        assert isinstance(layout, OutcomeBasedLayout)
        yield f"People were drawn by '{layout.outcome}'."
        if is_weighted(layout):
            yield "Those with each outcome are weighted up to its share of the population."
        return
    if layout.weight:
        yield f"The weights come from the column '{layout.weight}'."
    elif layout.fpc:
        yield "The weights follow from the numbers of units that were drawn from."
    else:
        yield "Everyone is taken to have had the same chance of being chosen."
    if response := layout.nonresponse:
        how = "the response rate in classes of" if response.classes else "a logistic regression on"
        model = f", by {how} {words.listed(response.covariates)}" if response.covariates else ""
        yield f"Respondents' weights are raised to make up for nonresponse{model}."
    if given := layout.calibration:
        how = "raked" if given.method == "raking" else f"calibrated ({given.method})"
        how = how if len(given.margins) > 1 or given.bounds else "post-stratified"
        limits = ", by factors from {:g} to {:g}".format(*given.bounds) if given.bounds else ""
        margins = words.listed(map(words.spaced, given.margins))
        yield f"The weights are {how} to the population's {margins}{limits}."
    if trim := layout.trim:
        yield f"Last, they are held between {trim.floor:g} and {trim.cap:g} times their mean."
    if layout.domain:
        yield f"Only those marked in '{layout.domain.column}' are in the figures."
    if layout.replicates:
        yield f"Intervals come from its {len(layout.replicates.columns)} replicate weights."
        return
    features = [
        "the weights",
        *["strata"] * bool(layout.strata),
        *["clusters"] * bool(layout.cluster),
        *["the finite population"] * bool(layout.fpc),
    ]
    yield f"Intervals allow for {words.listed(features)}."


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


def _tests(results: Published, name: str) -> Table:
    return Table.of(
        f"{name}: do the answers differ between groups?",
        (
            {
                "Indicator": words.spaced(row.indicator),
                "By": words.spaced(row.grouping),
                "F": words.number(row.statistic),
                "p": words.p_value(row.p_value),
                "Note": row.note,
            }
            for row in results.rows("associations", survey=name)
        ),
        footnote="Rao and Scott's second-order test, which allows for the design. A p below 0.05 "
        "means that chance alone would seldom give so large a difference.",
    )
