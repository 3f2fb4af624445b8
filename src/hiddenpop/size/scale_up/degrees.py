"""How many people each respondent knows, from their answers to "how many do you know"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import EVERYONE, InputError, Problems, suggest
from hiddenpop.weights.columns import as_series, row_numbers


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
    known, size = read_known_groups(reports, sizes, population, top_code, blank_is_zero)
    return scaled_degrees(np.nansum(known, axis=1), ~np.isnan(known) @ size, population)


def summation_degrees(reports: pd.DataFrame, *, top_code: float | None = None) -> Degrees:
    """Each respondent's degree as the sum of their reports by relation; NaN if one is missing."""
    if reports.columns.empty:
        raise InputError("Summation needs a column for each kind of relation.")
    return Degrees(_columns(reports, list(reports.columns), top_code).sum(axis=1), 1.0)


def scaled_degrees(counted: FloatArray, asked: FloatArray, population: float) -> Degrees:
    step = population / np.where(asked > 0, asked, np.nan)
    return Degrees(counted * step, step)


def check_population(population: float) -> None:
    if not 1 <= population <= EVERYONE:
        raise InputError(f"The total population is {population}. Give a number of people.")


def read_known_groups(
    reports: pd.DataFrame,
    sizes: Mapping[str, float],
    population: float,
    top_code: float | None,
    blank_is_zero: bool,
) -> tuple[FloatArray, FloatArray]:
    check_population(population)
    problems = Problems([] if len(sizes) else ["Give the size of at least one known group."])
    for name, size in sizes.items():
        if name not in reports:
            problems.append(f"No column is named '{name}'. {suggest(name, map(str, reports))}")
        if not 1 <= size <= population:
            problems.append(
                f"The known group '{name}' has size {size}. "
                "Give a number of people, no more than the total population."
            )
    problems.raise_any()
    known = _columns(reports, list(sizes), top_code)
    return np.nan_to_num(known) if blank_is_zero else known, np.array([*sizes.values()], float)


def _columns(reports: pd.DataFrame, names: Sequence[str], top_code: float | None) -> FloatArray:
    problems, columns = Problems(), []
    for name in names:
        with problems.gather():
            columns.append(read_reports(reports[name], name, len(reports), top_code))
    problems.raise_any()
    return np.column_stack(columns)


def read_reports(
    values: ArrayLike, name: str, rows: int, top_code: float | None = None
) -> FloatArray:
    """Numbers of people known, capped at `top_code`, with NaN for no answer."""
    if top_code is not None and not top_code > 0:
        raise InputError(f"`top_code` is {top_code}. Give a number above 0, such as 30.")
    series = as_series(values, name, rows)
    numbers = pd.to_numeric(series, errors="coerce").to_numpy(float, na_value=np.nan)
    if (wrong := series.notna().to_numpy() & ~((numbers >= 0) & (numbers <= EVERYONE))).any():
        raise InputError(
            f"Column '{series.name}' is not a number of people in {row_numbers(wrong)}. "
            "Correct it. Only a code for no answer may be made blank."
        )
    return np.minimum(numbers, top_code or np.inf)
