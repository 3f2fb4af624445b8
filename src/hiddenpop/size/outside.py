"""Estimates made elsewhere, entered as a figure and an interval."""

import math

import numpy as np

from hiddenpop.errors import EVERYONE, InputError, check_level
from hiddenpop.indicators.means import critical_value
from hiddenpop.notes.outside import OutsideNote
from hiddenpop.size.evidence import Evidence, Likelihood

SE_WITHOUT_INTERVAL = 0.5
SMALLEST_SE = 1e-4


def outside_evidence(
    label: str,
    estimate: float,
    lower: float | None = None,
    upper: float | None = None,
    *,
    interval_level: float = 0.95,
    level: float = 0.95,
) -> Evidence:
    """An estimate that was made elsewhere, as evidence for the consensus.

    Parameters
    ----------
    label : str
        Names the estimate.
    estimate : float
        The number of people.
    lower, upper : float, optional
        Its interval. An end that is missing, or a lower end of 0, mirrors the other.
    interval_level : float
        The level at which that interval was given.
    level : float
        The level at which it is restated.

    Returns
    -------
    Evidence
        With no interval it has no weight by default. If a decision gives it some, its standard
        error in log N is taken as 0.5.

    Notes
    -----
    The likelihood is normal in log N, with the standard error log(estimate / lower) / z below the
    estimate and log(upper / estimate) / z above it.

    Examples
    --------
    >>> from hiddenpop import outside_evidence
    >>> round(outside_evidence("Mapping", 3000, lower=2000).upper)
    4500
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
    errors = np.log([estimate / lower, upper / estimate]) / critical_value(interval_level)
    if not (errors > 0).any():
        return Evidence(
            method="other",
            label=label,
            likelihood=Likelihood.normal(centre, SE_WITHOUT_INTERVAL),
            estimate=float(estimate),
            counts=False,
            notes=(OutsideNote.NO_INTERVAL(),),
        )
    one_end = np.isnan(errors).any()
    below, above = np.where(np.isnan(errors), errors[::-1], errors)
    standard = Likelihood.normal(0, 1)
    stretch = np.maximum(np.where(standard.log_size < 0, below, above), SMALLEST_SE)
    reach = float(critical_value(level))
    return Evidence(
        method="other",
        label=label,
        likelihood=Likelihood(centre + stretch * standard.log_size, standard.log_likelihood),
        estimate=float(estimate),
        lower=estimate * math.exp(-reach * below),
        upper=estimate * math.exp(reach * above),
        notes=(OutsideNote.MIRRORED(),) if one_end else (),
    )
