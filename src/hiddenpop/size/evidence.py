"""Evidence: what one method says about a population's size, apart from any prior."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import EVERYONE, InputError, check_between


@dataclass(frozen=True)
class Likelihood:
    """A log-likelihood for log N, on an increasing grid fine enough to join by straight lines."""

    log_size: FloatArray
    log_likelihood: FloatArray

    @classmethod
    def normal(cls, centre: float, spread: float) -> Self:
        """The likelihood of a measurement `centre` of log N with standard error `spread`."""
        if not (abs(centre) < 100 and 0 < spread < math.inf):
            raise InputError("Give the logarithm of the size, and a standard error above 0.")
        z = np.linspace(-8, 8, 321)
        return cls(centre + spread * z, -0.5 * z**2)

    def at(self, log_size: ArrayLike) -> FloatArray:
        """Beyond the grid the curve keeps its last slope if it was falling, or else stays level."""
        x, y = self.log_size, self.log_likelihood
        log_size = np.asarray(log_size, dtype=float)
        left = max((y[1] - y[0]) / (x[1] - x[0]), 0.0) * np.minimum(log_size - x[0], 0.0)
        right = min((y[-1] - y[-2]) / (x[-1] - x[-2]), 0.0) * np.maximum(log_size - x[-1], 0.0)
        return np.interp(log_size, x, y) + left + right


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One row of the `sizes` table, with the likelihood that the consensus draws on.

    What could not be estimated has no likelihood and NaN for its figures, and `note` says why.
    A lower bound has `lower` alone. No figure is ever infinite.
    """

    method: str
    label: str = ""
    likelihood: Likelihood | None = None
    estimate: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    needs_prior: bool = False
    """The likelihood is flat for large N, so the figures wait for the experts' prior."""
    seen: int = 0
    """Distinct people observed, which N cannot be below."""
    programme_count: float = math.nan
    """People counted by a programme. It may hold duplicates, so it flags but does not bound."""
    overlap: float = math.nan
    """People found in more than one source. The estimate gives it away, so it is kept private."""
    pairs: float = math.nan
    """Pairs of one person from each source. Over N, it is the overlap to expect."""
    source: str = ""
    """Names the data behind it. Models of the same data are one piece of evidence."""
    counts: bool = True
    """Whether it has weight in the consensus when no decision says otherwise."""
    survey: str = ""
    pool: str = ""
    """Another sample of the same respondents, whose bias it shares: a pool that holds this survey,
    or the volunteers that this integration adjusts."""
    loadings: tuple[float, ...] = ()
    """A unit vector. For two estimates from one survey, the dot product of their loadings is the
    correlation of their errors in log N. Empty for errors that nothing else shares."""
    doubts: tuple[str, ...] = ()
    """Plain sentences, each a reason for the status `doubtful`."""
    note: str = ""
    """Printed in the report, so it holds no small count and no one's answer."""

    def __post_init__(self) -> None:
        if any(
            figure < 0 or figure == math.inf for figure in (self.estimate, self.lower, self.upper)
        ):
            raise InputError("An estimate and its ends must be numbers of people, or NaN.")
        check_between(0, EVERYONE, seen=self.seen)
