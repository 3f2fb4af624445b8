"""The basic and generalised estimators, and the mean of ratios."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import EVERYONE, InputError, check_choice, check_level
from hiddenpop.indicators.means import critical_value, joint_means
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.scale_up.degrees import (
    Degrees,
    check_population,
    read_reports,
)
from hiddenpop.weights.sample import WeightedSample, satterthwaite

Estimator = Literal["basic", "mean_of_ratios"]
SOURCE = "scale_up"
FEW_REPORTERS = 10
DOMINANT_SHARE = 0.25


@dataclass(frozen=True)
class Measured:
    """A positive quantity from other data, with its standard error."""

    estimate: float
    se: float = 0.0
    degrees_of_freedom: float = math.inf

    def __post_init__(self) -> None:
        if not self.degrees_of_freedom >= 0:
            raise InputError("Degrees of freedom must be a number, and not negative.")
        if not (0 < self.estimate <= EVERYONE and 0 <= self.se <= EVERYONE):
            raise InputError(
                f"A factor or mean visibility is {self.estimate} with standard error {self.se}. "
                "Give a number above 0, and a standard error of 0 or more."
            )


def scale_up(
    sample: WeightedSample,
    reports: ArrayLike,
    degrees: Degrees | ArrayLike,
    *,
    population: float,
    estimator: Estimator = "basic",
    top_code: float | None = None,
    transmission: Measured | None = None,
    degree_ratio: Measured | None = None,
    level: float = 0.95,
) -> Evidence:
    """Population × Σ w·report / Σ w·degree; or × the weighted mean of report / degree.

    That is divided by `transmission`, the share of a member's contacts who know of the membership,
    and by `degree_ratio`, members' mean degree over everyone's. Respondents who lack a report or a
    degree are left out.

    Dividing by a degree that rests on a few reports overstates the ratio. So the mean of ratios
    divides by one report more, for which a Poisson count of mean λ gives (1 − exp(−λ))/λ on
    average. Degrees in a plain array are taken as exact, and it leaves out those of 0.
    """
    check_population(population)
    check_choice(estimator, get_args(Estimator), "estimator")
    if transmission and max(transmission.estimate, transmission.se) > 1:
        raise InputError(
            "`transmission` or its error is above 1. Give a share, such as 0.6 for 60%."
        )
    rows = len(sample.weights)
    values, step = (degrees.values, degrees.step) if isinstance(degrees, Degrees) else (degrees, 0)
    known, degree = (
        read_reports(reports, "reports", rows, top_code),
        read_reports(values, "degrees", rows),
    )
    if estimator == "mean_of_ratios":
        known, degree = known / np.where(degree + step > 0, degree + step, np.nan), np.ones(rows)
    note = "" if transmission else "Assumes that people know which of their contacts are members."
    row = Evidence(
        method="scale_up", label=estimator, source=SOURCE, counts=estimator == "basic", note=note
    )
    factors = [factor for factor in (transmission, degree_ratio) if factor]
    return _scaled_ratio(row, sample, known, degree, population, factors, level)


def mean_visibility(sample: WeightedSample, visibilities: ArrayLike) -> Measured:
    """From a survey of the hidden group: how many people would, on average, report a member."""
    values = read_reports(visibilities, "visibilities", len(sample.weights))
    if not sample.weights @ (values > 0):
        raise InputError("No member reports being known to anyone. Check the visibility column.")
    mean = joint_means(sample, values[:, None])
    se = math.sqrt(max(mean.covariance[0, 0], 0))
    return Measured(float(mean.estimate[0]), se, sample.degrees_of_freedom)


def generalised_scale_up(
    sample: WeightedSample,
    reports: ArrayLike,
    visibility: Measured,
    *,
    frame_size: float,
    top_code: float | None = None,
    level: float = 0.95,
) -> Evidence:
    """All the reports that the surveyed population would make, over members' mean visibility.

    `frame_size` is the number of people whom the survey represents, and visibility counts the
    same people. The interval carries both surveys' errors.
    """
    check_population(frame_size)
    known = read_reports(reports, "reports", len(sample.weights), top_code)
    row = Evidence(method="scale_up", label="generalised", source=SOURCE)
    return _scaled_ratio(row, sample, known, np.ones(len(known)), frame_size, [visibility], level)


def _scaled_ratio(
    row: Evidence,
    sample: WeightedSample,
    reports: FloatArray,
    base: FloatArray,
    scale: float,
    divisors: Sequence[Measured],
    level: float,
) -> Evidence:
    """scale × Σ w·reports / Σ w·base / Π divisors, with a t interval in the logarithm.

    Relative variances add, and the degrees of freedom are Satterthwaite's.
    """
    check_level(level)
    values = np.column_stack([reports, base])
    values[np.isnan(values).any(axis=1)] = 0
    totals = sample.weights @ values
    if not totals[1]:
        return replace(
            row, note="Nobody gave the answers that are needed, so there is no estimate."
        )
    if not totals[0]:
        return replace(row, note="No respondent knows a member, so there is no estimate.")
    estimate = float(scale * totals[0] / totals[1]) / math.prod(d.estimate for d in divisors)
    influence = (values / totals) @ [[1.0], [-1.0]]
    variances = np.array(
        [max(sample.covariance(influence)[0, 0], 0), *((d.se / d.estimate) ** 2 for d in divisors)]
    )
    freedom = np.array([sample.degrees_of_freedom, *(d.degrees_of_freedom for d in divisors)])
    doubts = _thin_reports(sample.weights * values[:, 0])
    reach = math.nan
    if freedom.min() > 0 and variances.sum() > 1e-20:
        pooled = satterthwaite(variances, freedom)
        reach = float(critical_value(level, pooled)) * math.sqrt(variances.sum())
    # An interval of a billion-fold either way says nothing, and a wider one would overflow.
    if not reach < math.log(1e9):
        note = "The data cannot show how uncertain this estimate is, so it has no interval."
        return replace(row, estimate=estimate, counts=False, doubts=doubts, note=note)
    return replace(
        row,
        likelihood=Likelihood.normal(math.log(estimate), reach / float(critical_value(level))),
        estimate=estimate,
        lower=estimate * math.exp(-reach),
        upper=estimate * math.exp(reach),
        doubts=doubts,
    )


def _thin_reports(weighted: FloatArray) -> tuple[str, ...]:
    if np.count_nonzero(weighted) < FEW_REPORTERS:
        return ("Fewer than ten respondents know a member, so the estimate is fragile.",)
    if weighted.max() > DOMINANT_SHARE * weighted.sum():
        return (
            "The estimate leans on the very largest answers. Check them for codes that mean "
            "'do not know', or cap them with `top_code`.",
        )
    return ()
