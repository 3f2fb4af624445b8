"""What an allowance for bias, a standard deviation in log odds, does to shares and means."""

import numpy as np
from scipy import special

from hiddenpop.arrays import BoolArray, FloatArray

# A shift of one standard deviation in a logistic liability moves the log odds by this much.
LOG_ODDS_AN_SD = np.pi / np.sqrt(3)
# A share of 0 is endlessly far, in log odds, from its upper limit. Half a person is about this far.
FARTHEST_LIMIT = 2.0


def is_yes_or_no(values: FloatArray) -> BoolArray:
    """For each column."""
    return np.all((values == 0) | (values == 1) | np.isnan(values), axis=0)


def change_per_log_odds(variance: FloatArray, is_share: BoolArray) -> FloatArray:
    """How far a share or mean moves, from the variance of people's answers."""
    variance = np.maximum(variance, 0)
    return np.where(is_share, variance, np.sqrt(variance) / LOG_ODDS_AN_SD)


def widened(share: FloatArray, limit: FloatArray, reach: FloatArray, side: int) -> FloatArray:
    """A share's lower (`side` -1) or upper limit, with a `reach` in log odds added by squares."""
    end = special.logit(limit)
    with np.errstate(invalid="ignore"):
        own = np.fmin(np.abs(end - special.logit(np.clip(share, 0, 1))), FARTHEST_LIMIT)
    return np.where(reach > 0, special.expit(end + side * (np.hypot(own, reach) - own)), limit)
