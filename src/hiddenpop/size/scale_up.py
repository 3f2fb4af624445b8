"""Network scale-up: a group's size from how many of its members the general population knows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import InputError, Problems, check_choice, check_level, suggest
from hiddenpop.indicators.means import critical_value, joint_means
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.weights.columns import as_series, row_numbers
from hiddenpop.weights.sample import WeightedSample

Estimator = Literal["basic", "mean_of_ratios"]
SOURCE = "scale_up"
FEW_REPORTERS = 10
DOMINANT_SHARE = 0.25
TOLERATED_MISS = 2.0


@dataclass(frozen=True)
class Measured:
    """A positive quantity from other data, with its standard error."""

    estimate: float
    se: float = 0.0
    degrees_of_freedom: float = math.inf

    def __post_init__(self) -> None:
        if not (0 < self.estimate < math.inf and 0 <= self.se < math.inf):
            raise InputError(
                f"A factor or mean visibility is {self.estimate} with standard error {self.se}. "
                "Give a number above 0, and a standard error of 0 or more."
            )


@dataclass(frozen=True)
class Degrees:
    """Each respondent's degree, or NaN; and how much one more report would have added to it."""

    values: FloatArray
    step: FloatArray | float


def known_group_degrees(
    reports: pd.DataFrame,
    sizes: Mapping[str, float],
    *,
    population: float,
    top_code: float | None = None,
    blank_is_zero: bool = False,
) -> Degrees:
    """Each respondent's degree: population × their reports of known groups / those groups' size.

    `sizes` names the columns of `reports`. A group that someone did not answer is left out of both
    of their sums, unless `blank_is_zero`. With no answer at all the degree is NaN.
    """
    known, size = _known_groups(reports, sizes, population, top_code, blank_is_zero)
    return _degrees(np.nansum(known, axis=1), ~np.isnan(known) @ size, population)


def summation_degrees(reports: pd.DataFrame, *, top_code: float | None = None) -> Degrees:
    """Each respondent's degree as the sum of their reports by relation; NaN if one is missing."""
    if reports.columns.empty:
        raise InputError("Summation needs a column for each kind of relation.")
    return Degrees(_columns(reports, list(reports.columns), top_code).sum(axis=1), 1.0)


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
    _check_population(population)
    check_choice(estimator, get_args(Estimator), "estimator")
    if transmission and transmission.estimate > 1:
        raise InputError("`transmission` is above 1. Give a share, such as 0.6 for 60%.")
    rows = len(sample.weights)
    values, step = (degrees.values, degrees.step) if isinstance(degrees, Degrees) else (degrees, 0)
    known, degree = _answers(reports, "reports", rows, top_code), _answers(values, "degrees", rows)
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
    values = _answers(visibilities, "visibilities", len(sample.weights))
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
    _check_population(frame_size)
    known = _answers(reports, "reports", len(sample.weights), top_code)
    row = Evidence(method="scale_up", label="generalised", source=SOURCE)
    return _scaled_ratio(row, sample, known, np.ones(len(known)), frame_size, [visibility], level)


def hold_out(
    sample: WeightedSample,
    reports: pd.DataFrame,
    sizes: Mapping[str, float],
    *,
    population: float,
    top_code: float | None = None,
    blank_is_zero: bool = False,
    level: float = 0.95,
) -> pd.DataFrame:
    """Estimate each known group as if it were hidden, with degrees from the other groups."""
    known, size = _known_groups(reports, sizes, population, top_code, blank_is_zero)
    counted, asked = np.nan_to_num(known), ~np.isnan(known) * size
    others = [part.sum(axis=1, keepdims=True) - part for part in (counted, asked)]
    degrees = _degrees(others[0], others[1], population).values
    found = [
        scale_up(sample, group, degree, population=population, level=level)
        for group, degree in zip(known.T, degrees.T, strict=True)
    ]
    figures = {end: [getattr(one, end) for one in found] for end in ("estimate", "lower", "upper")}
    table = pd.DataFrame({"group": list(sizes), "size": size} | figures)
    return table.assign(ratio=table.estimate / size)


def hold_out_doubts(table: pd.DataFrame) -> tuple[str, ...]:
    """A doubt for this survey's scale-up estimates, if it misses a quarter of known groups."""
    beyond_chance = (table.lower > table["size"]) | (table.upper < table["size"])
    missed = beyond_chance & ~table.ratio.between(1 / TOLERATED_MISS, TOLERATED_MISS)
    if missed.mean() < 0.25:
        return ()
    return (
        f"Tried on groups of known size, the method was out by more than a factor of two for "
        f"{missed.mean():.0%} of them. It may be as far out here.",
    )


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
        pooled = 1 / max(((variances / variances.sum()) ** 2 / freedom).sum(), 1e-9)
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


def _degrees(counted: FloatArray, asked: FloatArray, population: float) -> Degrees:
    step = population / np.where(asked > 0, asked, np.nan)
    return Degrees(counted * step, step)


def _check_population(population: float) -> None:
    if not 0 < population < math.inf:
        raise InputError(f"The total population is {population}. Give a number above 0.")


def _known_groups(
    reports: pd.DataFrame,
    sizes: Mapping[str, float],
    population: float,
    top_code: float | None,
    blank_is_zero: bool,
) -> tuple[FloatArray, FloatArray]:
    _check_population(population)
    problems = Problems([] if len(sizes) else ["Give the size of at least one known group."])
    for name, size in sizes.items():
        if name not in reports:
            problems.append(f"No column is named '{name}'. {suggest(name, map(str, reports))}")
        if not 0 < size <= population:
            problems.append(
                f"The known group '{name}' has size {size}. "
                "Give a number above 0 and no more than the total population."
            )
    problems.raise_any()
    known = _columns(reports, list(sizes), top_code)
    return np.nan_to_num(known) if blank_is_zero else known, np.array([*sizes.values()], float)


def _columns(reports: pd.DataFrame, names: Sequence[str], top_code: float | None) -> FloatArray:
    problems, columns = Problems(), []
    for name in names:
        with problems.gather():
            columns.append(_answers(reports[name], name, len(reports), top_code))
    problems.raise_any()
    return np.column_stack(columns)


def _answers(values: ArrayLike, name: str, rows: int, top_code: float | None = None) -> FloatArray:
    """Numbers of people known, capped at `top_code`, with NaN for no answer."""
    if top_code is not None and not top_code > 0:
        raise InputError(f"`top_code` is {top_code}. Give a number above 0, such as 30.")
    series = as_series(values, name, rows)
    numbers = pd.to_numeric(series, errors="coerce").to_numpy(float, na_value=np.nan)
    if (wrong := series.notna().to_numpy() & ~(np.isfinite(numbers) & (numbers >= 0))).any():
        raise InputError(
            f"Column '{series.name}' is not a number of people in {row_numbers(wrong)}. "
            "Correct it, or list its code under `missing`."
        )
    return np.minimum(numbers, top_code or np.inf)
