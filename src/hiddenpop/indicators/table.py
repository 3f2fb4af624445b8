"""The table of shares, means and quantiles, for a whole survey and for each of its groups."""

from collections.abc import Mapping, Sequence

import pandas as pd

from hiddenpop.errors import InputError, check_level, suggest
from hiddenpop.indicators.answers import read_answers, read_groupings
from hiddenpop.indicators.means import (
    domain_means,
)
from hiddenpop.indicators.quantiles import quantile_rows
from hiddenpop.indicators.rows import describe_means, in_order, label_rows
from hiddenpop.weights.sample import WeightedSample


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
    check_level(level)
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
                parts.append(quantile_rows(sample, name, values, grouping, shares, level))
    return in_order(pd.concat(parts).assign(estimator=estimator, default=True), answers)
