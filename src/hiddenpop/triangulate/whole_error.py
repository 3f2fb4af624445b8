"""One estimate's interval, once its method's usual bias is allowed for."""

import math
from dataclasses import replace

import numpy as np

from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.triangulate.grid import distribution_on
from hiddenpop.triangulate.pooling import Bias, BiasModel
from hiddenpop.triangulate.weighing import Inputs, bounds_from_above


def with_whole_error(
    evidence: Evidence, bias: Bias, *, level: float, prior: SizeDistribution | None = None
) -> Evidence:
    """For showing, not for weighing: the estimate and the likelihood stay as they are.

    The interval is the posterior's under `prior`, or else under a flat one, and never lies inside
    the method's own. A lower bound is where the likelihood has fallen to one tail's chance.
    """
    has_figure = not (math.isnan(evidence.estimate) and math.isnan(evidence.lower))
    if evidence.whole_error or evidence.likelihood is None or not has_figure:
        return evidence
    inputs = Inputs([bias.corrected(evidence)])
    alone = inputs.with_weight(np.ones(1))
    grid = inputs.grid(alone)
    curve = BiasModel(alone, grid, bias).log_likelihood(np.ones(1))
    if prior:
        _, lower, upper = prior.updated(Likelihood(grid, curve)).summary(level)
    elif bounds_from_above(evidence):
        _, lower, upper = distribution_on(grid, curve).summary(level)
    else:
        rising = np.maximum.accumulate(curve - curve.max())
        lower, upper = math.exp(np.interp(math.log((1 - level) / 2), rising, grid)), math.nan
    own_lower, own_upper = evidence.sampling_interval
    return replace(
        evidence,
        lower=float(np.fmin.reduce([lower, own_lower, evidence.estimate])),
        upper=float(np.maximum(upper, np.fmax.reduce([upper, own_upper, evidence.estimate]))),
        sampling_lower=own_lower,
        sampling_upper=own_upper,
    )
