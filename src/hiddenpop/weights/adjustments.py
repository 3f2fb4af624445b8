"""Nonresponse adjustment and the trimming of weights."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.covariates import design_matrix, fit_logistic
from hiddenpop.errors import InputError, some
from hiddenpop.notes.weights import WeightNote
from hiddenpop.weights.columns import as_series, crossed_levels, select, yes_rows
from hiddenpop.weights.margins import MOST_LEVELS
from hiddenpop.weights.reweighted import ReweightedSample, multiply, reweight
from hiddenpop.weights.sample import WeightedSample

# Below this chance of responding, a respondent stands in for so many that the reader is told.
LOW_RESPONSE = 0.05


def adjust_for_nonresponse(
    sample: WeightedSample, responded: ArrayLike, covariates: pd.DataFrame, *, classes: bool = False
) -> ReweightedSample:
    """Divide respondents' weights by their chance of responding; the others stay, with weight 0.

    `sample` is everyone selected. The chance comes from a weighted logistic regression on the
    covariates or, with `classes`, is the weighted response rate in each combination of their
    levels. The variance allows for the chances having been estimated.
    """
    weights, used = sample.weights, sample.weights > 0
    column = as_series(responded, "responded", len(weights))
    answered = yes_rows(column, used) & used
    covariates = select(covariates, list(covariates), len(weights))
    if classes or answered[used].all():
        cells, terms = crossed_levels(covariates if classes else covariates[[]], used)
        cells = np.maximum(cells, 0)
        if len(terms) > MOST_LEVELS:
            raise InputError(f"There are too many weighting classes ({len(terms):,}). Merge some.")
        responding = np.bincount(cells, weights * answered)
        if not responding.all():
            raise InputError(
                f"Nobody with {some(np.array(terms)[responding == 0])} responded. "
                "Merge that class with a similar one."
            )
        chance = (responding / np.bincount(cells, weights))[cells]
        matrix, inverse = np.eye(len(terms)), np.diag(1 / responding)
        levers, fit_weights = answered / chance - 1, weights * answered
    else:
        design = design_matrix(covariates[used])
        fit = fit_logistic(design, answered[used], weights[used], name=f"'{column.name}'")
        cells = np.maximum(np.cumsum(used) - 1, 0)
        chance = fit.probabilities[cells, 1]
        matrix, inverse = design.matrix, fit.inverse_information()
        levers, fit_weights = answered - chance, weights * answered * (1 - chance) / chance
    doubt = WeightNote.LOW_RESPONSE(share=LOW_RESPONSE)
    return reweight(
        sample,
        answered / chance,
        matrix=matrix,
        cells=cells,
        levers=levers,
        fit_weights=fit_weights,
        inverse=inverse,
        notes=(doubt,) if chance[used].min() < LOW_RESPONSE else (),
    )


def trim(sample: WeightedSample, *, cap: float = 5.0, floor: float = 0.0) -> ReweightedSample:
    """Hold weights between `floor` and `cap` times their mean, keeping their sum.

    What is cut off goes to the other weights in proportion, which can push more of them past the
    cap, and so on. The end of that process is clip(c · w), so c is found directly. Trimming
    disturbs calibrated margins; calibration with bounds keeps them.
    """
    from scipy import optimize

    if not 0 <= floor < 1 < cap:
        raise InputError(
            f"Trimming limits are multiples of the mean weight, so the cap ({cap:g}) must be "
            f"above 1, and the floor ({floor:g}) from 0 to below 1."
        )
    used = sample.weights > 0
    relative = sample.weights[used] / sample.weights[used].mean()
    factors = np.ones(len(used))
    if floor <= relative.min() and relative.max() <= cap:
        return multiply(sample, factors)

    def excess(log_scale: float) -> float:
        return np.clip(relative * np.exp(log_scale), floor, cap).mean() - 1

    ends = -np.log([relative.max() * 2, relative.min() / 2])
    scale = np.exp(optimize.brentq(excess, *ends, xtol=1e-14))
    factors[used] = np.clip(relative * scale, floor, cap) / relative
    moved = np.abs(factors[used] - 1) @ relative / len(relative) / 2
    return multiply(sample, factors, notes=(WeightNote.TRIMMED(share=round(moved, 3)),))
