"""Joining evidence that cannot stand alone to a prior, and saying how much each contributed."""

import math
from dataclasses import dataclass, replace

import numpy as np

from hiddenpop.notes import Note, Notes
from hiddenpop.notes.sspse import SspseNote
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Evidence, Likelihood

# Divergences in nats: about those of a shift by half the prior's SD, and by the whole of it.
LITTLE, MUCH = 0.1, 0.5
# If the survey fits best in a tail of the prior this thin, the prior is holding the figure back.
THIN_TAIL = 0.01


@dataclass(frozen=True)
class Posterior:
    distribution: SizeDistribution
    """The prior itself if the evidence has no likelihood."""
    divergence: float
    """Of the posterior from the prior (Kullback–Leibler), in nats: how much the data said."""
    evidence: Evidence
    """With its figures, and the doubts and the note that depend on the prior."""


def with_prior(evidence: Evidence, prior: SizeDistribution, *, level: float) -> Posterior:
    """The posterior median and equal-tailed interval, never below the people seen."""
    if evidence.likelihood is None:
        return Posterior(prior, 0.0, evidence)
    possible = prior.log_size >= math.log(max(evidence.seen, 1))
    if np.count_nonzero(prior.density[possible]) < 2:
        notes = (SspseNote.SEEN_ABOVE_PRIOR(),)
        return Posterior(prior, 0.0, replace(evidence, notes=notes))
    posterior = SizeDistribution.from_log_density(
        prior.log_size[possible], prior.log_density[possible]
    ).updated(evidence.likelihood)

    held = posterior.density > 0
    log_ratio = posterior.log_density[held] - prior.log_density[possible][held]
    divergence = float(np.trapezoid(posterior.density[held] * log_ratio, posterior.log_size[held]))
    estimate, lower, upper = posterior.summary(level)
    doubts = _doubts(prior, posterior, evidence.likelihood, divergence, evidence.seen)
    filled = replace(
        evidence,
        estimate=estimate,
        lower=lower,
        upper=upper,
        doubts=evidence.doubts + doubts,
        notes=(*evidence.notes, _how_much(divergence)),
    )
    return Posterior(posterior, max(divergence, 0.0), filled)


def _how_much(divergence: float) -> Note:
    if divergence < LITTLE:
        return SspseNote.SAYS_LITTLE()
    return SspseNote.SAYS_SOME() if divergence < MUCH else SspseNote.SAYS_MUCH()


def _doubts(
    prior: SizeDistribution,
    posterior: SizeDistribution,
    likelihood: Likelihood,
    divergence: float,
    seen: int,
) -> Notes:
    doubts, best_fit = [], 0.5
    if divergence < LITTLE:
        doubts.append(SspseNote.MOSTLY_A_GUESS())
    else:
        best_fit = float(prior.cdf(np.exp(likelihood.log_size[likelihood.log_likelihood.argmax()])))
    if seen and posterior.cdf(1.1 * seen) > 0.25:
        doubts.append(SspseNote.NEAR_SAMPLE())
    elif posterior.cdf(prior.quantile(0.05)) > 0.5 or best_fit < THIN_TAIL:
        doubts.append(SspseNote.BELOW_PRIOR())
    if posterior.cdf(prior.quantile(0.9)) < 0.7 or best_fit > 1 - THIN_TAIL:
        doubts.append(SspseNote.ABOVE_PRIOR())
    return tuple(doubts)
