"""From estimates as arrays to the rows of the `indicators` table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from hiddenpop.arrays import BoolArray, FloatArray
from hiddenpop.indicators.answers import Answers, Grouping
from hiddenpop.indicators.means import (
    DomainMeans,
    critical_value,
    share_interval,
    shows_variation,
)

COLUMNS = [
    *("indicator", "category", "by", "group", "statistic", "estimator", "default", "n"),
    *("numerator", "estimate", "se", "lower", "upper", "design_effect", "weight_share", "note"),
    "apart",
]
NO_VARIATION = (
    "The answers show no variation to measure, so the interval rests on their number alone."
)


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
        NO_VARIATION: is_share & ~shows_variation(estimate, se),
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


KEYS = ["indicator", "category", "by", "group", "statistic"]


def lead_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["default"]].astype(dict.fromkeys(KEYS, "str"))
