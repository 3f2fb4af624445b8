"""The closed form for independent lists, which serves two lists and tables too bare to model."""

from dataclasses import replace

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.notes.capture_recapture import CaptureNote
from hiddenpop.size.captures.profile import (
    as_likelihood,
    likelihood_limits,
    log_falling_factorial,
    unseen_grid,
)
from hiddenpop.size.captures.table import CaptureTable
from hiddenpop.size.evidence import Evidence

METHOD = "capture_recapture"


def two_lists(table: CaptureTable, *, level: float) -> list[Evidence]:
    """Lincoln–Petersen, n₁n₂/m, and Chapman, (n₁ + 1)(n₂ + 1)/(m + 1) − 1, for an overlap m > 0.

    Both carry the interval of the hypergeometric likelihood.
    """
    _, first_only, second_only, both = table.counts
    unseen = first_only * second_only / both
    log_error = np.sqrt(1 / both + 1 / (first_only + 1) + 1 / (second_only + 1) + 1 / (unseen + 1))
    petersen = replace(
        independent_lists(table, unseen, log_error, level=level),
        notes=(CaptureNote.TWO_LISTS(),),
    )
    chapman = replace(
        petersen,
        label="chapman",
        estimate=float(table.seen + first_only * second_only / (both + 1)),
        counts=False,
        notes=(CaptureNote.CHAPMAN(),),
    )
    return [petersen, chapman]


def independent_lists(
    table: CaptureTable, unseen: float, log_error: float, *, level: float
) -> Evidence:
    """The likelihood and its interval around an estimate of the people on no list."""
    sizes, curve = _curve(table, unseen, log_error)
    curve -= curve.max()
    lower, upper = likelihood_limits(sizes[None], curve[None], seen=table.seen, level=level)
    return Evidence(
        method=METHOD,
        label="independence",
        likelihood=as_likelihood(sizes, curve),
        estimate=float(table.seen + unseen),
        lower=float(lower[0]),
        upper=float(upper[0]),
    )


def no_overlap(table: CaptureTable, *, level: float) -> Evidence:
    """The size below which lists this long would almost surely have shared someone."""
    pairs = (table.seen**2 - (table.list_sizes**2).sum()) / 2
    sizes, curve = _curve(table, pairs, 1.0)
    return Evidence(
        method=METHOD,
        label="independence",
        likelihood=as_likelihood(sizes, curve),
        lower=float(np.interp(np.log((1 - level) / 2), curve, sizes)),
        needs_prior=True,
        notes=(CaptureNote.NO_OVERLAP(),),
        doubts=(CaptureNote.NOBODY_SHARED(),),
    )


def _curve(table: CaptureTable, unseen: float, log_error: float) -> tuple[FloatArray, FloatArray]:
    """N!/(N − n)! over the product of N!/(N − nⱼ)!. With no overlap, it is the chance of that."""
    sizes = table.seen + unseen_grid(np.array([unseen]), np.array([log_error]))[0]
    by_list = sum(log_falling_factorial(sizes, size) for size in table.list_sizes)
    return sizes, log_falling_factorial(sizes, table.seen) - by_list
