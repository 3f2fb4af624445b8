"""Estimates by mass imputation, from as many draws as they need and memory allows."""

from math import ceil

import numpy as np
import pandas as pd

from hiddenpop.indicators.answers import read_answers, read_groupings
from hiddenpop.indicators.imputation.gaps import Completed
from hiddenpop.indicators.imputation.mass import draw_outcomes
from hiddenpop.indicators.integration.estimates import (
    Estimates,
    imputed_means,
)
from hiddenpop.weights.sample import WeightedSample, effective_size

# An imputation copies the reference until it has this many draws for each volunteer, so that the
# noise of the draws is small beside the sample's own error; but it stops at MOST_DRAWS.
DRAWS_PER_VOLUNTEER = 10
MOST_DRAWS = 50_000
# The quick methods draw their model this often, so that the seed hardly matters; but less often
# where the numbers kept or drawn would pass these limits on memory and time.
MODEL_DRAWS = {"latent": 100, "pmm": 100}
MOST_KEPT = 20_000_000
MOST_CELLS = 200_000_000


def like_sample(sample_frame: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the sample's indicators and groups, in its order and with its categories."""
    types = sample_frame.filter(regex="^(indicator|group):").dtypes
    unanswered = sample_frame[types.index.difference(frame.columns)].iloc[:0].reindex(frame.index)
    return pd.concat([frame, unanswered], axis=1)[types.index]


def impute(
    completed: Completed,
    method: str,
    sample_frame: pd.DataFrame,
    reference: WeightedSample,
    rng: np.random.Generator,
) -> tuple[list[pd.DataFrame], list[Estimates]]:
    """One draw for each imputation, and each grouping's estimates from all the draws."""
    n, m = len(reference.weights), completed.imputations
    wanted = DRAWS_PER_VOLUNTEER * len(sample_frame) / effective_size(reference.weights)
    copies = max(min(ceil(round(wanted, 6)), MOST_DRAWS // n), 1)
    # Summing a row's answers takes about six more numbers.
    kept = len(read_answers(sample_frame.iloc[:0]).labels) + 6
    affordable = min(MOST_KEPT // kept, MOST_CELLS // completed.coding.size)
    rounds = max(min(ceil(MODEL_DRAWS.get(method, 1) / m), affordable // (m * copies * n)), 1)
    draws, outcomes = [], []
    for at, parts in enumerate(draw_outcomes(completed, method, rng, copies=copies, rounds=rounds)):
        # Copied, since a view would keep all the parts in memory.
        outcomes.append(completed.coding.decode(parts, only=("indicator:", "group:")).copy())
        if at % rounds == 0:
            draws.append(completed.coding.decode(parts[:, :n]).copy())
    frame = like_sample(sample_frame, pd.concat(outcomes, ignore_index=True))
    values = read_answers(frame).values
    estimates = [imputed_means(reference, values, by, m, rounds) for by in read_groupings(frame)]
    return draws, estimates
