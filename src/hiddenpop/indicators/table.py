"""The table of shares, means and quantiles, for a whole survey and for each of its groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from hiddenpop.arrays import BoolArray, FloatArray, IntArray
from hiddenpop.errors import InputError, suggest
from hiddenpop.indicators.means import (
    DomainMeans,
    critical_value,
    domain_means,
    share_interval,
    shows_variation,
)
from hiddenpop.weights.sample import WeightedSample

LABELS = ["indicator", "category", "statistic"]
COLUMNS = [
    *("indicator", "category", "by", "group", "statistic", "estimator", "default", "n"),
    *("numerator", "estimate", "se", "lower", "upper", "design_effect", "weight_share", "note"),
    "apart",
]


@dataclass(frozen=True)
class Answers:
    """Indicators as numbers: a column for each mean, yes-or-no question and category."""

    labels: pd.DataFrame
    """A row a column: indicator, category, statistic."""
    values: FloatArray

    @cached_property
    def is_share(self) -> BoolArray:
        return (self.labels["statistic"] == "share").to_numpy()

    @cached_property
    def columns(self) -> dict[str, IntArray]:
        """Each indicator's columns."""
        return self.labels.groupby("indicator", sort=False).indices

    @cached_property
    def _unusual(self) -> dict[int, BoolArray]:
        found = {}
        for column in np.flatnonzero(~self.is_share).tolist():
            values = self.values[:, column]
            known = ~np.isnan(values)
            seen, counts = np.unique(values[known], return_counts=True)
            found[column] = known & (values != seen[counts.argmax()]) if len(seen) else known
        return found

    def apart(self, grouping: "Grouping") -> FloatArray:
        """For each group and mean, the people who did not give the survey's commonest answer."""
        count = len(grouping.groups)
        apart = np.full((count, len(self.labels)), np.nan)
        for column, unusual in self._unusual.items():
            apart[:, column] = np.bincount(grouping.codes[unusual] + 1, minlength=count + 1)[1:]
        return apart


@dataclass(frozen=True)
class Grouping:
    """A way of dividing respondents. `codes` index `groups`; -1 is in no group."""

    by: str | None
    groups: Sequence[str | None]
    codes: IntArray

    @classmethod
    def everybody(cls, n: int) -> "Grouping":
        return cls(None, [None], np.zeros(n, dtype=np.int64))

    def freedom(self, sample: WeightedSample) -> FloatArray:
        """The degrees of freedom, with a row a group."""
        return sample.domain_degrees_of_freedom(self.codes, len(self.groups))[:, None]


def _columns(respondents: pd.DataFrame, prefix: str) -> Iterator[tuple[str, pd.Series]]:
    for name in respondents.columns:
        if name.startswith(prefix):
            yield name.removeprefix(prefix), respondents[name]


def read_answers(respondents: pd.DataFrame, *, prefix: str = "indicator:") -> Answers:
    """The `indicator:NAME` columns: yes or no if boolean, categories if categorical, else means."""
    labels: list[tuple[str, str | None, str]] = []
    values = []
    for name, column in _columns(respondents, prefix):
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes = column.cat.codes.to_numpy()
            for code, category in enumerate(column.cat.categories):
                labels.append((name, str(category), "share"))
                values.append(np.where(codes < 0, np.nan, codes == code))
        else:
            labels.append((name, None, "share" if column.dtype.kind == "b" else "mean"))
            values.append(column.to_numpy(dtype=float, na_value=np.nan))
    matrix = np.array(values).reshape(len(labels), len(respondents)).T
    return Answers(pd.DataFrame(labels, columns=LABELS, dtype="str"), matrix)


def read_groupings(respondents: pd.DataFrame) -> list[Grouping]:
    """The whole survey, then each `group:NAME` column that has any group."""
    groupings = [Grouping.everybody(len(respondents))]
    for name, column in _columns(respondents, "group:"):
        if groups := [str(group) for group in column.cat.categories]:
            groupings.append(Grouping(name, groups, column.cat.codes.to_numpy(dtype=np.int64)))
    return groupings


def indicator_table(
    sample: WeightedSample,
    respondents: pd.DataFrame,
    *,
    estimator: str,
    level: float = 0.95,
    quantiles: Mapping[str, Sequence[float]] = {},
) -> pd.DataFrame:
    """Every `indicator:NAME` column's estimate, in the whole survey and by each `group:NAME`.

    `quantiles` gives, for indicators that are numbers, the shares to cut at: 0.5 is the median.
    Every row has `default` true; a caller with several estimators changes that. `weight_share`
    is the weighted share of the population that the row speaks for. `apart` is a mean's private
    counterpart of `numerator`: the people who did not give the survey's commonest answer.
    """
    answers = read_answers(respondents)
    numbers = {name: at for at, name in answers.labels["indicator"][~answers.is_share].items()}
    for name, shares in quantiles.items():
        if name not in numbers:
            raise InputError(f"Quantiles need a number; '{name}' is not. {suggest(name, numbers)}")
        if not all(0 < share < 1 for share in shares):
            raise InputError(f"Give the quantiles of '{name}' between 0 and 1; 0.5 is the median.")
    parts = []
    for grouping in read_groupings(respondents):
        means = domain_means(sample, answers.values, grouping.codes, len(grouping.groups))
        numbers_by_column = describe_means(
            means, answers.is_share, level=level, degrees_of_freedom=grouping.freedom(sample)
        )
        numbers_by_column["apart"] = answers.apart(grouping)
        parts.append(label_rows(answers.labels, grouping, numbers_by_column))
        for name, shares in quantiles.items():
            if len(shares):
                values = answers.values[:, numbers[name]]
                parts.append(_quantile_rows(sample, name, values, grouping, shares, level))
    return in_order(pd.concat(parts).assign(estimator=estimator, default=True), answers)


def with_status(rows: pd.DataFrame, doubts: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Mark the rows of indicators in doubt, with the reasons first in their notes."""
    reasons = pd.Series([" ".join(doubts.get(name, ())) for name in rows["indicator"]], rows.index)
    return rows.assign(
        note=(reasons + " " + rows["note"]).str.strip(),
        status=np.where(reasons == "", "ok", "doubtful"),
    )


def in_order(rows: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    """Rows with the table's columns, each indicator's together and otherwise as they came."""
    position = pd.Index(answers.labels["indicator"].unique()).get_indexer(rows["indicator"])
    rows = rows.iloc[np.argsort(position, kind="stable")]
    return rows.reindex(columns=COLUMNS).reset_index(drop=True)


def describe_means(
    means: DomainMeans, is_share: BoolArray, *, level: float, degrees_of_freedom: float | FloatArray
) -> dict[str, np.ndarray]:
    """The table's numbers and notes, as arrays shaped like those of `means`."""
    estimate, se = means.estimate, means.se
    lower, upper = share_interval(
        estimate, se, means.effective_n, level=level, degrees_of_freedom=degrees_of_freedom
    )
    reach = critical_value(level, degrees_of_freedom) * se
    notes = {
        "Nobody here answered this question.": np.isnan(estimate),
        "Too few people or clusters to give an interval.": np.isnan(
            np.where(is_share, lower, reach)
        ),
        "The answers show no variation to measure, so the interval rests on their number alone.": (
            is_share & ~shows_variation(estimate, se)
        ),
    }
    return {
        "n": means.n.astype(np.int64),
        "numerator": np.where(is_share, means.numerator, np.nan),
        "estimate": estimate,
        "se": se,
        "lower": np.where(is_share, lower, estimate - reach),
        "upper": np.where(is_share, upper, estimate + reach),
        "design_effect": means.design_effect,
        "weight_share": means.weight_share,
        "note": np.select(list(notes.values()), list(notes), ""),
    }


def label_rows(
    labels: pd.DataFrame, grouping: Grouping, numbers: Mapping[str, np.ndarray]
) -> pd.DataFrame:
    """A row for each group and label, from arrays with a row a group and a column a label."""
    count = len(grouping.groups)
    text = {name: np.tile(labels[name].to_numpy(), count) for name in labels}
    text["by"] = np.full(count * len(labels), grouping.by, dtype=object)
    text["group"] = np.repeat(np.array(grouping.groups, dtype=object), len(labels))
    return pd.DataFrame(
        {name: pd.array(column, dtype="str") for name, column in text.items()}
        | {name: column.ravel() for name, column in numbers.items()}
        | {"note": pd.array(numbers["note"].ravel(), dtype="str")}
    )


def _quantile_rows(
    sample: WeightedSample,
    name: str,
    values: FloatArray,
    grouping: Grouping,
    shares: Sequence[float],
    level: float,
) -> pd.DataFrame:
    """The least value with each share at or below it, and Woodruff's interval.

    That is the interval for the share, read back through the weighted distribution.
    """
    count = len(grouping.groups)
    codes = np.where(np.isnan(values) | (sample.weights <= 0), -1, grouping.codes)
    order = np.lexsort((values, codes))
    members = np.split(order, np.searchsorted(codes[order], np.arange(count)))[1:]

    def invert(targets: FloatArray) -> FloatArray:
        found = np.full(targets.shape, np.nan)
        for group, rows in enumerate(members):
            if len(rows):
                below = np.cumsum(sample.weights[rows])
                # The slack keeps an exact tie from depending on the scale of the weights.
                at = np.searchsorted(below / below[-1], targets[group] - 1e-12)
                found[group] = values[rows[np.minimum(at, len(rows) - 1)]]
        return np.where(np.isnan(targets), np.nan, found)

    wanted = np.tile(np.asarray(shares, dtype=float), (count, 1))
    estimate = invert(wanted)
    means = domain_means(sample, (values[:, None] <= estimate[codes]).astype(float), codes, count)
    # At the largest value everybody is at or below, which shows no error at all.
    binomial = np.sqrt(wanted * (1 - wanted) / means.effective_n)
    t = critical_value(level, grouping.freedom(sample))
    reach = t * np.where(means.se == 0, binomial, means.se)
    lower, upper = invert(wanted - reach), invert(wanted + reach)
    blank = np.full(wanted.shape, np.nan)
    numbers = describe_means(
        means, np.array(False), level=level, degrees_of_freedom=sample.degrees_of_freedom
    )
    numbers |= {"estimate": estimate, "lower": lower, "upper": upper, "design_effect": blank}
    numbers["se"] = (upper - lower) / (2 * t)
    labels = product([name], [f"{100 * share:g}%" for share in shares], ["quantile"])
    return label_rows(pd.DataFrame(labels, columns=LABELS), grouping, numbers)
