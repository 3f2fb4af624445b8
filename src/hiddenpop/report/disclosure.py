"""The disclosure rules. Every table and figure under reports/ comes from what they let through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from hiddenpop.report.suppression import CELL, is_small, withheld_cells
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.study.targets import TARGET

WITHHELD = "Withheld to protect respondents."
FIGURES = ("n", "numerator", "estimate", "se", "lower", "upper", "design_effect")
INTERVAL_REACH = 2.8
"""In binomial standard errors: a 95% interval with a design effect of 2."""
SIZE_FIGURES = ["estimate", "lower", "upper", "share_of_adults"]
SERIES = ["survey", "indicator", "category"]


@dataclass(frozen=True, kw_only=True)
class Rule:
    """How one result table is made safe. A table without a rule is not published.

    In any table, a row about an indicator goes if that cell of `indicators` is withheld, and the
    column `numerator` is dropped.
    """

    private: tuple[str, ...] = ()
    """Columns that are dropped."""
    figures: tuple[str, ...] = ()
    """Columns that are blanked, with `n`, where too few people are behind the row: by `n` and,
    if the table has it, by `numerator`."""
    counts: tuple[str, ...] = ()
    """Columns of head counts, blanked where small."""
    totals_by: tuple[str, ...] = ()
    """The rows that share these columns add up to a known total, so small counts among them need
    company."""
    surveys: tuple[str, ...] = ("survey",)
    """The columns that name a survey whose indicator the row is about."""
    groups: tuple[str, ...] = ("group",)
    """The columns that name a group of the row's `by`."""
    dropped_by: str | None = None
    """A column of head counts, itself dropped. A row goes, names and all, where that is small."""
    coarsen: Callable[[pd.DataFrame, DisclosureSettings], pd.DataFrame] | None = None
    """For rows that overlap or add up: drops or blurs those that subtraction would expose."""
    points_of: str | None = None
    """Another table's running estimates. A row stays only at a point that those keep, since two
    curves that skip different points could be subtracted."""
    listed: bool = True
    """False for the data of a figure, which stay out of the CSV files and the workbook."""


def publishable(
    tables: Mapping[str, pd.DataFrame], rules: Mapping[str, Rule], limits: DisclosureSettings
) -> dict[str, pd.DataFrame]:
    withheld = withheld_cells(tables["indicators"], tables.get("pools"), limits)
    published = {"indicators": _indicators(tables["indicators"], withheld, limits)}
    for name, rule in sorted(rules.items(), key=lambda each: bool(each[1].points_of)):
        if (table := tables.get(name)) is None:
            continue
        if rule.points_of and len(table):
            table = table[_is_among(table, published[rule.points_of], [*SERIES, "n"])]
        published[name] = _apply(rule, table, withheld, limits)
    if "sizes" in published:
        published |= _sizes(published, withheld, limits)
        if "capture_counts" in tables:
            published["sizes"] = _rough_if_sparse(
                published["sizes"], tables["capture_counts"], limits
            )
    return published


def few_behind(limits: DisclosureSettings) -> str:
    return f"Fewer than {limits.mark_below} people are behind this figure."


def three_digits(figures: pd.Series) -> pd.Series:
    """A figure such as 5,375.333 shows the head count that it was divided by."""
    return figures.map(lambda value: float(f"{value:.3g}"))


def _sizes(
    tables: Mapping[str, pd.DataFrame], withheld: set[tuple[str, ...]], limits: DisclosureSettings
) -> dict[str, pd.DataFrame]:
    """A multiplier gives away its share, and capture-recapture its overlap.

    So would its rating, and the consensus without the other sources or without the experts.
    """
    sizes = tables["sizes"]
    shares = sizes[["survey"]].assign(indicator=sizes["label"])
    hidden = (sizes["method"] == "multiplier") & _is_withheld(shares, withheld)
    hidden |= is_small(sizes.get("overlap", 0), limits)
    counted = sizes[hidden & (sizes.get("weight", 0) > 0)]
    figures = sizes.columns.intersection([*SIZE_FIGURES, "rating"])
    sizes = _blank(sizes.drop(columns="overlap", errors="ignore"), hidden, tuple(figures))
    if counted.empty:
        return {"sizes": sizes}
    safe = {
        "sizes": sizes.assign(influence=sizes["influence"].mask(_is_among(sizes, counted, TARGET)))
    }
    if (what_if := tables.get("size_sensitivity")) is not None:
        telling = (what_if["method"] == "consensus") & _is_among(what_if, counted, TARGET)
        safe["size_sensitivity"] = what_if[~telling].reset_index(drop=True)
    return safe


def _rough_if_sparse(
    sizes: pd.DataFrame, counts: pd.DataFrame, limits: DisclosureSettings
) -> pd.DataFrame:
    sparse = counts[is_small(counts["numerator"], limits)]
    rough = (sizes["method"] == "capture_recapture") & _is_among(sizes, sparse, TARGET)
    figures = sizes.columns.intersection(SIZE_FIGURES)
    return sizes.assign(**{c: sizes[c].mask(rough, three_digits(sizes[c])) for c in figures})


def _is_among(table: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> np.ndarray:
    def keys(rows: pd.DataFrame) -> pd.MultiIndex:
        return pd.MultiIndex.from_frame(rows[columns].astype(object).fillna(""))

    return np.asarray(keys(table).isin(keys(others)))


def _is_withheld(table: pd.DataFrame, withheld: set[tuple[str, ...]]) -> np.ndarray:
    cells = table.reindex(columns=CELL).astype("str").fillna("")
    if "statistic" in table:
        cells.loc[table["statistic"] == "quantile", "category"] = ""
    keys = zip(*(cells[column].tolist() for column in CELL), strict=True)
    return np.array([key in withheld for key in keys], dtype=bool)


def _indicators(
    table: pd.DataFrame, withheld: set[tuple[str, ...]], limits: DisclosureSettings
) -> pd.DataFrame:
    table = table.drop(columns=["weight_share", "apart"], errors="ignore")
    if table.empty:
        return table
    # Far out in the tail, a quantile or an end of its interval is one of a few people's answers.
    cut = table["category"].where(table["statistic"] == "quantile").str.rstrip("%").astype(float)
    tail = np.minimum(cut, 100 - cut) / 100
    reach = INTERVAL_REACH * np.sqrt(table["n"] * tail * (1 - tail))
    extreme = table["n"] * tail - reach < limits.smallest_count
    hidden = _is_withheld(table, withheld) | extreme

    # That someone gave a rare answer, or belongs to a tiny group, is itself their answer.
    # A count of 0 is no safer: the name then comes from somebody left out of the figures.
    for column, label, people, keys in (
        ("group", "(small groups)", "n", ["survey", "by", "group"]),
        ("category", "(rare answers)", "numerator", ["survey", "indicator", "category"]),
    ):
        most = table.groupby(keys)[people].transform("max")
        table.loc[most < limits.smallest_count, column] = label

    marked = ~hidden & (table["n"] > 0) & (table["n"] < limits.mark_below)
    caution = f" {few_behind(limits)}"
    table["note"] = table["note"].fillna("")
    table.loc[marked, "note"] = (table.loc[marked, "note"] + caution).str.strip()
    table = _blank(table, hidden, FIGURES)
    table.loc[hidden, "status"] = None
    return table.drop_duplicates([*CELL, "statistic", "estimator"]).reset_index(drop=True)


def _apply(
    rule: Rule, table: pd.DataFrame, withheld: set[tuple[str, ...]], limits: DisclosureSettings
) -> pd.DataFrame:
    if table.empty:
        return table.drop(columns=list(rule.private), errors="ignore")
    if rule.dropped_by:
        table = table[~is_small(table[rule.dropped_by], limits)].drop(columns=rule.dropped_by)
    if {*rule.surveys, "indicator"} <= set(table):
        for survey, group in product(rule.surveys, rule.groups):
            cells = table.assign(survey=table[survey], group=table.get(group))
            table = table[~_is_withheld(cells, withheld)]
    if rule.coarsen:
        table = rule.coarsen(table, limits)
    if rule.figures:
        n, numerator = table["n"], table.get("numerator", table["n"] * np.nan)
        few = (
            (n < limits.withhold_below)
            | is_small(numerator, limits)
            | is_small(n - numerator, limits)
        )
        table = _blank(table, few, ("n", *rule.figures))
    for column in rule.counts:
        counts = table[column].astype(float)
        hidden = is_small(counts, limits)
        if rule.totals_by:
            siblings = counts.groupby([table[key] for key in rule.totals_by], dropna=False)
            hidden = siblings.transform(_with_company, limits).astype(bool)
        table = table.assign(**{column: counts.mask(hidden)})
    return table.drop(columns=[*rule.private, "numerator"], errors="ignore").reset_index(drop=True)


def _with_company(counts: pd.Series, limits: DisclosureSettings) -> pd.Series:
    """The small counts, and the next smallest if theirs would still be a small total."""
    hidden = is_small(counts, limits)
    others = counts[~hidden & (counts > 0)]
    if is_small(counts[hidden].sum(), limits) and len(others):
        hidden[others.idxmin()] = True
    return hidden


def _blank(table: pd.DataFrame, rows: pd.Series, columns: tuple[str, ...]) -> pd.DataFrame:
    blanked = {column: table[column].mask(rows) for column in columns}
    if "note" in table:
        blanked["note"] = table["note"].astype("str").mask(rows, WITHHELD)
    return table.assign(**blanked)
