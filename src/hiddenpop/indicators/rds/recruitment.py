"""Checks on the survey as a whole: its waves, chains, weights and reported network sizes."""

import numpy as np
import pandas as pd

from hiddenpop.indicators.means import ratio
from hiddenpop.indicators.rds.survey import Diagnosis, Survey, Verdict, block_ends, blocks

MOST_NEAR_SEEDS = 0.5
HEAVIEST_SHARE, HEAVIEST_OVER_MEAN = 0.1, 10
SIZE_BINS = np.array([0, 3, 6, 11, 21, 31, 51, 101, 201, 501])
# One answer in five is a multiple of 5 by chance; twice that is rounding.
ROUNDED = 0.4


def waves(survey: Survey) -> Diagnosis:
    """People by wave. The value is the share who are seeds or were recruited by one."""
    wave = pd.Series(survey.tree.wave)
    near = float(np.mean(wave <= 1))
    passed = near <= MOST_NEAR_SEEDS
    sentence = (
        "Most people were recruited beyond the seeds' own contacts."
        if passed
        else "Most people are seeds or were recruited by one, so this is closer to a convenience "
        "sample than to a respondent-driven one. Check the links between recruiters and recruits."
    )
    table = wave.groupby(blocks(survey.tree.wave, survey.block)).agg(
        first_wave="min", last_wave="max", n="size"
    )
    return Diagnosis([Verdict("waves", near, passed, sentence, len(wave))], table)


def chains(survey: Survey) -> Diagnosis:
    """People by chain, largest first. The value is the largest chain's share."""
    largest = float(np.mean(survey.chain == 0))
    sentence = (
        "Most people descend from the same seed, so communities that its chain never reached "
        "may be missing. Check the sample against what you know of the population."
        if largest > 0.5
        else "No chain holds most of the sample."
    )
    people = pd.DataFrame(
        {
            "chain": blocks(survey.chain, survey.block) + 1,
            "seed": survey.tree.is_seed,
            "wave": survey.tree.wave,
        }
    )
    table = people.groupby("chain", as_index=False).agg(
        seeds=("seed", "sum"), waves=("wave", "max"), n=("wave", "size")
    )
    return Diagnosis([Verdict("chains", largest, None, sentence, len(people))], table)


def largest_weight(survey: Survey) -> Verdict:
    """The share of all the weight that the heaviest respondent carries."""
    share, n = float(survey.weights.max() / survey.weights.sum()), len(survey.weights)
    passed = share <= max(HEAVIEST_SHARE, HEAVIEST_OVER_MEAN / n)
    sentence = f"The largest weight is {share:.1%} of the total" + (
        "."
        if passed
        else ", so the estimates hang on very few answers. Check the smallest network sizes."
    )
    return Verdict("largest_weight", share, passed, sentence, n)


def network_sizes(survey: Survey) -> pd.DataFrame:
    """The mean and quartiles of the reported sizes. The extremes are single people's answers."""
    reports = survey.respondents["report"].dropna()
    quartiles = dict(
        zip(("q25", "median", "q75"), reports.quantile([0.25, 0.5, 0.75]), strict=True)
    )
    return pd.DataFrame([{"n": len(reports), "mean": reports.mean(), **quartiles}])


def heaping(survey: Survey) -> Diagnosis:
    """Reported sizes in bins, each with its multiples of 5. The value is their share above 5."""
    reports = survey.respondents["report"].dropna().to_numpy(dtype=float)
    is_round = (reports % 5 == 0) & (reports > 0)
    bins = np.searchsorted(SIZE_BINS, reports, side="right") - 1
    people = pd.DataFrame({"low": SIZE_BINS[bins], "round": is_round})
    table = people.groupby(blocks(bins, survey.block)).agg(
        low=("low", "min"), n=("round", "size"), numerator=("round", "sum")
    )
    table.insert(1, "high", table["low"].shift(-1) - 1)
    table["share"] = table["numerator"] / table["n"]

    large = reports > 5
    n, count = int(large.sum()), float(is_round[large].sum())
    share = count / n if n else np.nan
    sentence = (
        "Many people rounded their network size to a multiple of 5, so the sizes are rough. "
        "Asking for the count in several smaller steps gives better weights."
        if share > ROUNDED
        else "Reported network sizes show little rounding."
    )
    return Diagnosis([Verdict("heaping", share, None, sentence, n, count)], table)


def degree_by_enrolment(survey: Survey) -> Diagnosis:
    """Reported sizes in blocks of enrolment. The value is the correlation of log size and order."""
    reported = survey.respondents["report"].notna().to_numpy()
    turn = survey.turn[reported]
    ends = block_ends(np.bincount(survey.turn, reported), survey.block)
    block = np.searchsorted(ends, survey.turn)
    degrees = survey.respondents["degree"].to_numpy(dtype=float)[reported]
    people = pd.DataFrame({"degree": degrees, "log": np.log(degrees), "rank": turn}).assign(
        rank=lambda frame: frame["rank"].rank()
    )
    table = people.groupby(block[reported]).agg(
        n=("degree", "size"), mean=("degree", "mean"), geometric_mean=("log", "mean")
    )
    table["geometric_mean"] = np.exp(table["geometric_mean"])
    table.insert(0, "enrolled", np.cumsum(np.bincount(block)))

    (size_variance, both), (_, rank_variance) = np.cov(people["log"], people["rank"], ddof=0)
    trend = float(ratio(both, np.sqrt(size_variance * rank_variance) * (np.ptp(degrees) > 0)))
    sentence = "Network size shows no clear trend with enrolment."
    if trend * np.sqrt(len(people)) < -2:
        sentence = (
            "Later recruits know fewer people, as expected when a survey reaches a good part of "
            "its population."
        )
    elif trend * np.sqrt(len(people)) > 2:
        sentence = (
            "Later recruits know more people, which the weights do not expect. Check whether the "
            "question, the interviewers or the site changed."
        )
    return Diagnosis([Verdict("degree_by_enrolment", trend, None, sentence, len(people))], table)
