"""Estimates made elsewhere, entered as a figure and an interval."""

import math

import numpy as np

from hiddenpop.errors import EVERYONE, InputError, check_level
from hiddenpop.indicators.means import critical_value
from hiddenpop.size.evidence import Evidence, Likelihood

SPREAD_WITHOUT_INTERVAL = 0.5
SMALLEST_SPREAD = 1e-4


def outside_evidence(
    label: str,
    estimate: float,
    lower: float | None = None,
    upper: float | None = None,
    *,
    interval_level: float = 0.95,
    level: float = 0.95,
) -> Evidence:
    """An estimate whose interval, given at `interval_level`, is restated at `level`.

    The likelihood is normal in log N with its own spread on each side. An end that is missing, or
    a lower end of 0, mirrors the other. With no interval the estimate has no weight by default; if
    a decision gives it some, its standard error in log N is taken as 0.5.
    """
    check_level(level)
    lower, upper = lower or math.nan, math.nan if upper is None else upper
    if not 1 <= estimate <= EVERYONE:
        raise InputError(
            f"The estimate '{label}' must be 1 or more, and at most {EVERYONE:,}, not {estimate:g}."
        )
    if lower < 0 or lower > estimate or upper < estimate or upper > EVERYONE:
        raise InputError(f"The estimate '{label}' must lie between its lower and upper ends.")
    check_level(interval_level, "interval_level")

    centre = math.log(estimate)
    spreads = np.log([estimate / lower, upper / estimate]) / critical_value(interval_level)
    if not (spreads > 0).any():
        return Evidence(
            method="other",
            label=label,
            likelihood=Likelihood.normal(centre, SPREAD_WITHOUT_INTERVAL),
            estimate=float(estimate),
            counts=False,
            note="It came with no interval, so its precision is unknown.",
        )
    one_end = np.isnan(spreads).any()
    below, above = np.where(np.isnan(spreads), spreads[::-1], spreads)
    standard = Likelihood.normal(0, 1)
    stretch = np.maximum(np.where(standard.log_size < 0, below, above), SMALLEST_SPREAD)
    reach = float(critical_value(level))
    return Evidence(
        method="other",
        label=label,
        likelihood=Likelihood(centre + stretch * standard.log_size, standard.log_likelihood),
        estimate=float(estimate),
        lower=estimate * math.exp(-reach * below),
        upper=estimate * math.exp(reach * above),
        note="One end of its interval was not usable, and mirrors the other." if one_end else "",
    )
