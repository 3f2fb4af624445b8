"""Every adjustment of one convenience sample, with its diagnostics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.arrays import Seed
from hiddenpop.errors import InputError, check_choice, check_level, suggest
from hiddenpop.indicators.comparisons import KEYS
from hiddenpop.indicators.imputation.gaps import Completed, fill_gaps
from hiddenpop.indicators.imputation.mass import IMPUTATION_METHODS, draw_outcomes, long_form
from hiddenpop.indicators.integration import diagnostics
from hiddenpop.indicators.integration.estimates import (
    Estimates,
    doubly_robust_means,
    imputed_means,
)
from hiddenpop.indicators.means import domain_means, ratio
from hiddenpop.indicators.table import (
    describe_means,
    in_order,
    indicator_table,
    label_rows,
    read_answers,
    read_groupings,
)
from hiddenpop.weights.pooling import effective_size
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.propensity import CommonTerms, adjust, average, common_terms
from hiddenpop.weights.sample import WeightedSample

METHODS = ("naive", "calibration", "ipw", "doubly_robust", *IMPUTATION_METHODS)
ON_REQUEST = ("regression",)
DEFAULT_LEAD = "latent"
# An imputation copies the reference until it has this many draws for each volunteer, so that the
# noise of the draws is small beside the sample's own error; but it stops at MOST_DRAWS.
DRAWS_PER_VOLUNTEER = 10
MOST_DRAWS = 50_000
# The quick methods draw their model this often, so that the seed hardly matters; but less often
# where the numbers kept or drawn would pass these limits on memory and time.
MODEL_DRAWS = {"latent": 100, "pmm": 100}
MOST_KEPT = 20_000_000
MOST_CELLS = 200_000_000
UNMATCHED = "This does not speak for volunteers in a category that nobody in the reference is in."
TOO_FEW_MATCHED = "Too few of these volunteers are in a category that the reference has."


@dataclass(frozen=True)
class Integration:
    indicators: pd.DataFrame
    """As `indicator_table` gives, for every method; `n` and `numerator` count volunteers."""
    comparison: pd.DataFrame
    balance: pd.DataFrame
    overlap: pd.DataFrame
    imputed: pd.DataFrame | None
    """As `mass_impute` gives, by the lead method or else the last imputation asked for. Private."""
    sample: WeightedSample
    """The convenience sample under propensity weights if `ipw` leads, and else calibrated."""
    doubt: str
    """Why the overlap is poor, or nothing."""


def integrate(
    sample_frame: pd.DataFrame,
    reference_frame: pd.DataFrame,
    reference: WeightedSample,
    *,
    covariates: Sequence[str],
    methods: Sequence[str] = METHODS,
    lead: str | None = None,
    among: Mapping[str, str] = {},
    imputations: int = 10,
    level: float = 0.95,
    fewest: int = 25,
    rng: Seed = None,
) -> Integration:
    """Estimate a convenience sample's indicators in the population of a reference survey.

    Every method but `naive` assumes that volunteers answer as others with their covariates would.
    `lead` is `latent`, or where that is not asked for, the last of `methods`. `among` maps an
    indicator to the yes-or-no indicator that must be true for it to apply. `methods` may also
    name `regression`, the prediction that `doubly_robust` starts from. Volunteers in a category
    that the reference lacks get no weight; a row that this leaves with under `fewest` is blank.
    """
    lead = _check(methods, lead, imputations, level)
    # A stream for each method, so that asking for one does not change another's result.
    *streams, for_gaps = np.random.default_rng(rng).spawn(len(METHODS) + 1)
    answered, links = _answered(sample_frame, covariates, among)
    completed = fill_gaps(
        answered,
        reference_frame,
        covariates=covariates,
        among=links,
        weights=reference.weights,
        imputations=imputations,
        rng=for_gaps,
    )
    frames, terms = zip(*_completions(completed, covariates, reference), strict=True)
    resemblances = [each.resemblance(reference.weights) for each in terms]
    own, other = (np.mean(side, axis=0) for side in zip(*resemblances, strict=True))

    naive = probability_sample(np.ones(len(sample_frame)))
    weighted = {"calibration": average([adjust(each, reference, "calibration") for each in terms])}
    if {"ipw", "doubly_robust"} & set(methods):
        propensities = [adjust(each, reference, "likelihood") for each in terms]
        weighted["ipw"] = average(propensities)
    adjusted = weighted["ipw" if lead == "ipw" else "calibration"]

    tables, imputed = [], None
    for method in (each for each in (*METHODS, *ON_REQUEST) if each in methods):
        if method == "naive" or method in weighted:
            sample = weighted.get(method, naive)
            tables.append(indicator_table(sample, sample_frame, estimator=method, level=level))
            continue
        if method in ("doubly_robust", "regression"):
            weights = propensities if method == "doubly_robust" else [None] * len(terms)
            filled = [_like(sample_frame, frame) for frame in frames]
            answers = [read_answers(frame) for frame in filled]
            estimates = [
                doubly_robust_means(
                    list(zip(terms, weights, answers, groupings, strict=True)), reference
                )
                for groupings in zip(*map(read_groupings, filled), strict=True)
            ]
        else:
            stream = streams[METHODS.index(method)]
            draws, estimates = _impute(completed, method, sample_frame, reference, stream)
            if method == lead or lead not in IMPUTATION_METHODS:
                imputed = long_form(pd.concat(draws, ignore_index=True), reference.weights)
        tables.append(_rows(estimates, sample_frame, naive, adjusted, method, level))

    stacked = diagnostics.stack(sample_frame, reference_frame, covariates)
    comparison = diagnostics.compare(stacked, naive, reference)
    doubt = diagnostics.overlap_doubt(stacked, (own, other), adjusted, reference)
    table = in_order(pd.concat(tables), read_answers(sample_frame))
    if not (matched := np.all([each.matched for each in terms], axis=0)).all():
        table = _for_matched(table, sample_frame[matched], fewest)
    return Integration(
        _marked(table, lead, doubt),
        comparison,
        diagnostics.balance(stacked, comparison, weighted, reference),
        diagnostics.overlap((own, other), adjusted, reference),
        imputed,
        adjusted,
        doubt,
    )


def _check(methods: Sequence[str], lead: str | None, imputations: int, level: float) -> str:
    for method in methods:
        check_choice(method, (*METHODS, *ON_REQUEST), "method")
    if not methods:
        raise InputError(f"`methods` is empty. Leave it out, or give '{DEFAULT_LEAD}'.")
    lead = lead or (DEFAULT_LEAD if DEFAULT_LEAD in methods else methods[-1])
    if lead not in methods:
        raise InputError(f"The lead, '{lead}', is not among `methods`. {suggest(lead, methods)}")
    if imputations < 2:
        raise InputError("An interval needs at least 2 `imputations`; 10 is usual.")
    check_level(level)
    return lead


def _answered(
    frame: pd.DataFrame, covariates: Sequence[str], among: Mapping[str, str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Without the columns that nobody answered, which get rows that say so."""
    blank = {name for name in frame if frame[name].isna().all()} - set(covariates)
    links = {child: parent for child, parent in among.items() if f"indicator:{child}" not in blank}
    return frame.drop(columns=list(blank)), links


def _like(sample_frame: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the sample's indicators and groups, in its order and with its categories."""
    types = sample_frame.filter(regex="^(indicator|group):").dtypes
    unanswered = sample_frame[types.index.difference(frame.columns)].iloc[:0].reindex(frame.index)
    return pd.concat([frame, unanswered], axis=1)[types.index]


def _completions(
    completed: Completed, covariates: Sequence[str], reference: WeightedSample
) -> Iterator[tuple[pd.DataFrame, CommonTerms]]:
    """The convenience sample and both samples' terms, for each distinct filling of the gaps."""
    names, decode = list(dict.fromkeys(covariates)), completed.coding.decode
    for imputation in range(max(len(completed.samples), len(completed.references))):
        own, other = completed.pair(imputation)
        frame = decode(own[:, completed.sample_rows])
        others = decode(other[:, completed.reference_rows])
        yield frame, common_terms(frame[names], others[names], reference.weights)


def _impute(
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
    frame = _like(sample_frame, pd.concat(outcomes, ignore_index=True))
    values = read_answers(frame).values
    estimates = [imputed_means(reference, values, by, m, rounds) for by in read_groupings(frame)]
    return draws, estimates


def _rows(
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
        means = replace(
            means,
            estimate=np.where(plain.n > 0, found.estimate, np.nan),
            se=np.sqrt(variance),
            design_effect=ratio(variance * means.design_effect, means.se**2),
        )
        freedom: Any = found.degrees_of_freedom
        numbers = describe_means(means, answers.is_share, level=level, degrees_of_freedom=freedom)
        numbers["apart"] = answers.apart(grouping)
        parts.append(label_rows(answers.labels, grouping, numbers))
    return pd.concat(parts).assign(estimator=estimator, default=True)


def _for_matched(table: pd.DataFrame, matched: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """`n` still counts everybody: a smaller one beside the naive row would give the others away."""
    counted = indicator_table(probability_sample(np.ones(len(matched))), matched, estimator="")
    n = table[KEYS].merge(counted[[*KEYS, "n"]], how="left")["n"].to_numpy()
    adjusted = (table["estimator"] != "naive") & (table["n"] > 0)
    table.loc[adjusted, "note"] = (UNMATCHED + " " + table["note"]).str.strip()
    thin = adjusted & (n < table["n"]) & (n < fewest)
    table.loc[thin, ["estimate", "se", "lower", "upper", "design_effect"]] = np.nan
    table.loc[thin, "note"] = TOO_FEW_MATCHED
    return table


def _marked(table: pd.DataFrame, lead: str, doubt: str) -> pd.DataFrame:
    """With the lead as the default, and poor overlap noted on every adjusted estimate."""
    table = table.assign(default=table["estimator"] == lead, status="ok")
    if doubt:
        affected = (table["estimator"] != "naive") & table["estimate"].notna()
        table.loc[affected, "status"] = "doubtful"
        table.loc[affected, "note"] = (doubt + " " + table["note"]).str.strip()
    return table
