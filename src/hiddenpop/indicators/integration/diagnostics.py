"""How a convenience sample differs from the reference, before and after weighting."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import special

from hiddenpop.arrays import FloatArray
from hiddenpop.indicators.answers import Answers, read_answers
from hiddenpop.indicators.association import MOST_CELLS, rao_scott
from hiddenpop.indicators.means import joint_means, ratio
from hiddenpop.notes import Notes
from hiddenpop.notes.convenience import ConvenienceNote
from hiddenpop.weights.pooling import pool
from hiddenpop.weights.sample import WeightedSample, effective_size

BINS = 10
# Overlap is poor when more of the reference than this lies beyond the convenience sample...
MOST_BEYOND = 0.1
# ...or the weights leave the convenience sample worth fewer people than this.
LEAST_EFFECTIVE_SIZE = 30


def _as_numbers(stacked: pd.DataFrame) -> Answers:
    """A column for each number and category, as for indicators."""
    return read_answers(stacked.add_prefix("indicator:"))


def stack(
    sample_frame: pd.DataFrame, reference_frame: pd.DataFrame, covariates: Sequence[str]
) -> pd.DataFrame:
    """The covariates of the convenience sample, then the reference's, with common categories."""
    columns = {}
    for name in covariates:
        own, other = sample_frame[name], reference_frame[name]
        if own.dtype == "category":
            own, other = (each.cat.rename_categories(str) for each in (own, other))
            own = own.cat.remove_unused_categories().cat.as_unordered()
            other = other.cat.set_categories(own.cat.categories, ordered=False)
        columns[name] = pd.concat([own, other], ignore_index=True)
    return pd.DataFrame(columns)


def compare(
    stacked: pd.DataFrame, naive: WeightedSample, reference: WeightedSample
) -> pd.DataFrame:
    """A row for each number's mean and each category's share, among those who answered.

    `sample_n` and `reference_n` count those who answered, and the numerators those in the category.
    `p_value` is the whole covariate's: Rao and Scott's test, or for a number a t test.
    """
    answers, n = _as_numbers(stacked), len(naive.weights)
    table = answers.labels.rename(columns={"indicator": "covariate", "category": "level"})
    variance = np.zeros(len(table))
    for side, sample, values in (
        ("reference", reference, answers.values[n:]),
        ("sample", naive, answers.values[:n]),
    ):
        means = joint_means(sample, values)
        table[f"{side}_n"] = means.n
        table[f"{side}_numerator"] = np.where(answers.is_share, np.nansum(values, axis=0), np.nan)
        table[f"{side}_estimate"] = means.estimate
        variance += np.diag(means.covariance)
    totals = reference.weights @ np.nan_to_num(answers.values[n:])
    table["reference_total"] = np.where(answers.is_share, totals, np.nan)
    difference = (table["sample_estimate"] - table["reference_estimate"]).to_numpy()
    both = pool({"sample": naive, "reference": reference})
    t = ratio(np.abs(difference), np.sqrt(np.maximum(variance, 0)))
    table["p_value"] = 2 * special.stdtr(both.degrees_of_freedom, -t)
    for name, column in stacked.select_dtypes("category").items():
        testable = 2 * len(column.cat.categories) <= MOST_CELLS
        p_value = (
            rao_scott(both, np.arange(len(column)) < n, column).p_value if testable else np.nan
        )
        table.loc[table["covariate"] == name, "p_value"] = p_value
    return table


def balance(
    stacked: pd.DataFrame,
    comparison: pd.DataFrame,
    weighted: Mapping[str, WeightedSample],
    reference: WeightedSample,
) -> pd.DataFrame:
    """The convenience sample's mean less the reference's, in the reference's standard deviations.

    There is a row for each row of the comparison and each weighting.
    """
    values, target = _as_numbers(stacked).values, comparison["reference_estimate"].to_numpy()
    n = len(values) - len(reference.weights)
    sd = np.sqrt(joint_means(reference, (values[n:] - target) ** 2).estimate)
    counts = comparison.filter(regex="^(covariate|level)$|_(n|numerator)$")
    before = ratio(comparison["sample_estimate"].to_numpy() - target, sd)
    parts = []
    for estimator, sample in weighted.items():
        after = ratio(joint_means(sample, values[:n]).estimate - target, sd)
        parts.append(counts.assign(estimator=estimator, before=before, after=after))
    return pd.concat(parts, ignore_index=True)


def overlap(
    scores: tuple[FloatArray, FloatArray], adjusted: WeightedSample, reference: WeightedSample
) -> pd.DataFrame:
    """Both samples' counts and shares in ten bands of resemblance to the convenience sample."""
    own, other = (np.minimum((each * BINS).astype(int), BINS - 1) for each in scores)

    def shares(bands: np.ndarray, weights: FloatArray) -> np.ndarray:
        return np.bincount(bands, weights / weights.sum(), BINS)

    return pd.DataFrame(
        {
            "lower": np.arange(BINS) / BINS,
            "upper": np.arange(1, BINS + 1) / BINS,
            "sample_n": np.bincount(own, minlength=BINS),
            "reference_n": np.bincount(other, minlength=BINS),
            "sample_share": shares(own, np.ones(len(own))),
            "adjusted_share": shares(own, adjusted.weights),
            "reference_share": shares(other, reference.weights),
        }
    )


def overlap_doubts(
    stacked: pd.DataFrame,
    scores: tuple[FloatArray, FloatArray],
    adjusted: WeightedSample,
    reference: WeightedSample,
) -> Notes:
    """Why the adjusted estimates are doubtful, if they are.

    A person is beyond the convenience sample if they resemble it less than any of its members, or
    have a number outside its range. Of like samples, 1 / (n + 1) passes each limit by chance.
    """
    n = len(adjusted.weights)
    numbers = stacked.select_dtypes("number").to_numpy(dtype=float, na_value=np.nan)
    low, high = np.nanmin(numbers[:n], axis=0), np.nanmax(numbers[:n], axis=0)
    beyond = ((numbers[n:] < low) | (numbers[n:] > high)).any(axis=1)
    beyond |= scores[1] < scores[0].min() * (1 - 1e-9)
    share = reference.weights @ beyond / reference.weights.sum()
    if share > MOST_BEYOND + (2 * numbers.shape[1] + 1) / (n + 1):
        return (ConvenienceNote.UNLIKE_VOLUNTEERS(share=round(share, 2)),)
    if effective_size(adjusted.weights) < LEAST_EFFECTIVE_SIZE:
        return (ConvenienceNote.SMALL_EFFECTIVE_SIZE(limit=LEAST_EFFECTIVE_SIZE),)
    return ()
