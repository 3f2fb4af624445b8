"""Regression on case-control, stratified and enriched samples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray
from hiddenpop.covariates import INTERCEPT
from hiddenpop.errors import InputError, check_level
from hiddenpop.indicators.means import critical_value
from hiddenpop.indicators.regression.cells import Cells, Counts, read_cells, weigh_cells
from hiddenpop.indicators.regression.model import Kind, Model, read_model
from hiddenpop.likelihood import Fit
from hiddenpop.weights.columns import select, sum_by

# Coefficients and their covariance.
Estimate = tuple[FloatArray, FloatArray]

NAIVE = "This ignores how the sample was drawn, and is shown only for comparison."
NEEDS_SHARES = "needs the population's count or share of each outcome."


def outcome_based_regression(
    frame: pd.DataFrame,
    outcome: str,
    covariates: Sequence[str],
    *,
    model: Kind | None = None,
    population_counts: Counts | None = None,
    strata: str | None = None,
    random_part: str | None = None,
    two_phase: bool = False,
    level: float = 0.95,
) -> pd.DataFrame:
    """The `naive`, `wesml`, `cml` and `efficient` fits, in the columns of `design_regression`.

    `population_counts` gives each outcome's count or share; with `strata`, a column within whose
    levels people were drawn by outcome, it gives them for each level. Shares are taken as exact.
    Counts are of a finite cohort, whose own chance variation enters the errors of `cml` and
    `efficient`; `two_phase` adds it to WESML's stratified sandwich too. In an enriched sample, the
    yes-or-no column `random_part`, marking those drawn at random, can stand in for the counts.
    Without either, only a logit's slopes can be estimated.
    """
    check_level(level)
    read = read_model(frame, outcome, covariates, model, np.ones(len(frame), bool))
    if read.kind == "linear":
        raise InputError(
            f"A sample drawn by '{outcome}' needs a model of its categories: "
            "logit, probit or multinomial."
        )
    critical = critical_value(level)
    naive = read.table("naive", *_plain(read), critical, [NAIVE])
    if population_counts is None and random_part is None:
        return _without_shares(frame, read, covariates, strata, naive, critical)
    cells = read_cells(frame, read, population_counts, strata, random_part)
    if two_phase and not cells.estimated:
        raise InputError("`two_phase` needs counts, none of them smaller than the sample's.")
    weighted = _wesml(read, cells, two_phase=two_phase or population_counts is None)
    tables = [naive, read.table("wesml", *weighted, critical)]
    for method in ("cml", "efficient"):
        if estimate := _conditional(read, cells, efficient=method == "efficient"):
            tables.append(read.table(method, *estimate, critical))
        else:
            reason = "The model cannot be reconciled with the population's shares."
            tables.append(_withhold(naive.assign(method=method), True, reason))
    return pd.concat(tables, ignore_index=True)


def _plain(model: Model) -> Estimate:
    fit = model.fit(np.ones(len(model.outcome)))
    return fit.coefficients, fit.inverse_information()


def _wesml(model: Model, cells: Cells, *, two_phase: bool) -> Estimate:
    """The weighted fit of Manski and Lerman (1977), with a sandwich covariance."""
    sample = weigh_cells(model, cells, two_phase=two_phase)
    fit = model.fit(sample.weights)
    return fit.coefficients, sample.covariance(fit.influence())


def _conditional(model: Model, cells: Cells, *, efficient: bool) -> Estimate | None:
    """The likelihood of the outcome given the covariates and that the person was sampled.

    CML (Manski and McFadden 1981) takes the sampling rates as sample over population counts.
    Cosslett's (1981) estimator maximises over the covariates' distribution too, which comes to
    using the counts that the model fits in place of those observed; Newton's method finds them.

    With information I, cross-information A with the offsets, and K the offsets' variance under
    random counts less that of the population's counts, the covariance is I⁻¹ - I⁻¹ A K A' I⁻¹.
    For Cosslett's, K becomes (1 - K S)⁻¹ K, where S is the offsets' information given β.
    """
    offsets = _log_odds(cells.sampled / cells.population)
    for _ in range(50):
        fit = model.fit(np.ones(len(model.outcome)), offsets[cells.stratum])
        fitted = sum_by(cells.stratum, fit.probabilities, len(offsets))
        population = cells.population
        if efficient and cells.estimated:
            population = np.maximum(population + fitted - cells.sampled, population / 1000)
        inverse = fit.inverse_information()
        cross, own = _offset_information(fit, cells)
        spread = _log_odds_variance(fitted) - cells.estimated * _log_odds_variance(population)
        if not efficient:
            break
        feedback = np.eye(len(own)) - spread @ (own - cross.T @ inverse @ cross)
        step = np.linalg.solve(feedback, (_log_odds(fitted / population) - offsets).ravel())
        if (size := np.abs(step).max()) < 1e-7:
            spread[:] = np.linalg.solve(feedback, spread)
            break
        offsets = offsets + step.reshape(offsets.shape) / max(size, 1)
    else:
        return None
    return fit.coefficients, inverse - inverse @ cross @ spread @ cross.T @ inverse


def _log_odds(counts: FloatArray) -> FloatArray:
    return np.log(counts[:, 1:] / counts[:, :1])


def _log_odds_variance(counts: FloatArray) -> FloatArray:
    return _block_diagonal(np.array([np.diag(1 / row[1:]) + 1 / row[0] for row in counts]))


def _block_diagonal(blocks: FloatArray) -> FloatArray:
    count, size, _ = blocks.shape
    return np.einsum("ab,aij->aibj", np.eye(count), blocks).reshape(count * size, -1)


def _offset_information(fit: Fit, cells: Cells) -> tuple[FloatArray, FloatArray]:
    """The information between coefficients and offsets, and among offsets."""
    strata, others = len(cells.sampled), fit.slope.shape[1]
    cross = np.empty((others, fit.matrix.shape[1], strata, others))
    own = np.empty((strata, others, others))
    for first, second in np.ndindex(others, others):
        spread = fit.outcome_covariance(first, second)
        weighted = fit.matrix * (spread * fit.slope[:, first])[:, None]
        cross[first, :, :, second] = sum_by(cells.stratum, weighted, strata).T
        own[:, first, second] = np.bincount(cells.stratum, spread, strata)
    return cross.reshape(len(fit.coefficients), -1), _block_diagonal(own)


def _without_shares(
    frame: pd.DataFrame,
    model: Model,
    covariates: Sequence[str],
    strata: str | None,
    naive: pd.DataFrame,
    critical: FloatArray,
) -> pd.DataFrame:
    """Unknown rates shift only a logit's intercept, and its strata's (Prentice and Pyke 1979)."""
    conditional = _withhold(naive, True, f"A probit {NEEDS_SHARES}")
    if model.kind != "probit":
        if strata is not None:
            frame = frame.assign(**{strata: select(frame, [strata])[strata].astype("category")})
            columns = list(dict.fromkeys([*covariates, strata]))
            model = read_model(frame, model.name, columns, model.kind, model.used)
        conditional = model.table("cml", *_plain(model), critical)
        design = model.design
        shifted = np.array(design.terms)[np.isin(design.columns, [INTERCEPT, strata or INTERCEPT])]
        reason = f"This term reflects how many of each outcome were recruited; it {NEEDS_SHARES}"
        conditional = _withhold(conditional, conditional["term"].isin(shifted), reason)
        naive = _withhold(naive, naive["term"].isin(shifted), reason)
    tables = [
        naive,
        _withhold(naive.assign(method="wesml"), True, f"Weighting {NEEDS_SHARES}"),
        conditional.assign(method="cml"),
        conditional.assign(method="efficient"),
    ]
    return pd.concat(tables, ignore_index=True)


def _withhold(table: pd.DataFrame, rows: pd.Series | bool, reason: str) -> pd.DataFrame:
    table, chosen = table.copy(), np.broadcast_to(rows, len(table))
    table.loc[chosen, ["estimate", "se", "lower", "upper"]] = np.nan
    table.loc[chosen, "note"] = reason
    return table
