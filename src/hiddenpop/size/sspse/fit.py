"""SS-PSE in one call: network sizes and a prior guess in, a posterior out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.sspse.evidence import SspseEvidence, sspse_evidence
from hiddenpop.size.sspse.models import ErrorModel
from hiddenpop.size.sspse.posterior import Posterior, with_prior
from hiddenpop.size.sspse.prior import size_prior


@dataclass(frozen=True)
class SspseFit(Posterior):
    prior: SizeDistribution
    survey: SspseEvidence
    """What the survey says with no prior, and its diagnostics."""

    def quantile(self, probability: ArrayLike) -> FloatArray:
        """Of the posterior. If nothing could be fitted it is the prior, and the note says why."""
        return self.distribution.quantile(probability)


def fit_sspse(
    degrees: ArrayLike,
    *,
    prior_median: float | None = None,
    prior_quartiles: tuple[float, float] | None = None,
    prior_mean: float | None = None,
    prior_mode: float | None = None,
    max_size: float | None = None,
    order: ArrayLike | None = None,
    seeds: ArrayLike | None = None,
    visibility: bool = True,
    error_model: ErrorModel = "log_normal",
    level: float = 0.95,
) -> SspseFit:
    """Estimate a population's size from reported network sizes, in order of enrolment.

    `sspse_evidence` describes the options for the survey, and `size_prior` those for the prior.
    """
    prior = size_prior(
        np.size(degrees),
        median=prior_median,
        quartiles=prior_quartiles,
        mean=prior_mean,
        mode=prior_mode,
        max_size=max_size,
    )
    survey = sspse_evidence(
        degrees,
        order=order,
        seeds=seeds,
        visibility=visibility,
        error_model=error_model,
        level=level,
    )
    posterior = with_prior(survey.evidence, prior, level=level)
    return SspseFit(posterior.distribution, posterior.divergence, posterior.evidence, prior, survey)
