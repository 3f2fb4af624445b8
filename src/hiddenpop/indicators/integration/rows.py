"""An integration's estimates as rows of the `indicators` table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.indicators.answers import read_answers, read_groupings
from hiddenpop.indicators.integration.estimates import (
    Estimates,
)
from hiddenpop.indicators.means import domain_means, ratio
from hiddenpop.indicators.note_columns import noted_first, noted_only
from hiddenpop.indicators.rows import KEYS, describe_means, label_rows
from hiddenpop.indicators.table import indicator_table
from hiddenpop.notes import Notes
from hiddenpop.notes.convenience import ConvenienceNote
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.sample import WeightedSample


def estimate_rows(
    estimates: Sequence[Estimates],
    sample_frame: pd.DataFrame,
    naive: WeightedSample,
    adjusted: WeightedSample,
    estimator: str,
    level: float,
) -> pd.DataFrame:
    """The table's rows for each grouping, with the counts of the volunteers behind them."""
    answers, parts = read_answers(sample_frame), []
    for grouping, found in zip(read_groupings(sample_frame), estimates, strict=True):
        plain, means = (
            domain_means(sample, answers.values, grouping.codes, len(grouping.groups))
            for sample in (naive, adjusted)
        )
        variance = np.where(plain.n > 1, np.maximum(found.variance, 0), np.nan)
        of_share = (means.allowance * found.estimate * (1 - found.estimate)) ** 2
        of_bias = np.where(answers.is_share, of_share, means.se**2 - means.sampling_se**2)
        means = replace(
            means,
            estimate=np.where(plain.n > 0, found.estimate, np.nan),
            se=np.sqrt(variance + np.fmax(of_bias, 0)),
            sampling_se=np.sqrt(variance),
            design_effect=ratio(variance * means.design_effect, means.sampling_se**2),
        )
        freedom: Any = found.degrees_of_freedom
        numbers = describe_means(means, answers.is_share, level=level, degrees_of_freedom=freedom)
        numbers["apart"] = answers.apart(grouping)
        parts.append(label_rows(answers.labels, grouping, numbers))
    return pd.concat(parts).assign(estimator=estimator, default=True)


def for_matched(table: pd.DataFrame, matched: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """`n` still counts everybody: a smaller one beside the naive row would give the others away."""
    counted = indicator_table(probability_sample(np.ones(len(matched))), matched, estimator="")
    n = table[KEYS].merge(counted[[*KEYS, "n"]], how="left")["n"].to_numpy()
    adjusted = (table["estimator"] != "naive") & (table["n"] > 0)
    table = noted_first(table, adjusted, (ConvenienceNote.UNMATCHED(),))
    thin = adjusted & (n < table["n"]) & (n < fewest)
    figures = table.filter(regex="^(estimate|design_effect|(sampling_)?(se|lower|upper))$")
    table.loc[thin, figures.columns] = np.nan
    return noted_only(table, thin, ConvenienceNote.TOO_FEW_MATCHED())


def marked(table: pd.DataFrame, lead: str, doubts: Notes) -> pd.DataFrame:
    """With the lead as the default, and poor overlap noted on every adjusted estimate."""
    table = table.assign(default=table["estimator"] == lead, status="ok")
    if doubts:
        affected = (table["estimator"] != "naive") & table["estimate"].notna()
        table.loc[affected, "status"] = "doubtful"
        table = noted_first(table, affected, doubts)
    return table
