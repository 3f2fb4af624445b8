"""Evidence as the consensus may use it.

The consensus is published, and so is all that follows from it, so it must not rest on anything
that could not be. It is the same figure in every folder.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from hiddenpop.disclosure.noise import Noise
from hiddenpop.size.captures.estimate import FEW_RECAPTURED
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.multiplier import FEW_COUNTED, SMALL_OVERLAP, USUAL_DESIGN_EFFECT
from hiddenpop.size.sspse.two_surveys import FEW_IN_BOTH

THIN = (
    "Hardly anyone was found in both sources. To protect them, this counts only as a lower bound."
)
REVISED = (
    "Its data have changed a little since they were released. To protect the people concerned, it "
    "is moved at random by about a third of its standard error."
)
PEOPLE_IN_AN_ERROR = 4.5
"""A standard error is about this many people's worth where twenty are in both sources."""


def protect_evidence(
    evidence: Evidence, noise: Noise, *, source: str, level: float, is_revised: bool
) -> Evidence:
    """`source` names its noise keys. `is_revised` says that a release had nearly the same data."""
    if evidence.pairs > 0 and noise.is_small([source], [evidence.overlap])[0]:
        return _lower_bound(evidence, noise, source, level)
    if not noise.is_below([source], [evidence.overlap], SMALL_OVERLAP - (noise.bound > 0))[0]:
        edged = (FEW_COUNTED, FEW_RECAPTURED, FEW_IN_BOTH)
        evidence = replace(evidence, doubts=tuple(d for d in evidence.doubts if d not in edged))
    is_tiny = 0 < evidence.seen < noise.limits.withhold_below
    if (
        not (is_revised or is_tiny)
        or evidence.needs_prior
        or not evidence.upper > evidence.lower > 0
    ):
        return evidence
    error = math.log(evidence.upper / evidence.lower) / (2 * special.ndtri((1 + level) / 2))
    [people] = noise.people("evidence", noise.keys([source]), [evidence.method], [evidence.overlap])
    shift = people * error / PEOPLE_IN_AN_ERROR
    curve = evidence.likelihood
    return replace(
        evidence,
        likelihood=curve and replace(curve, log_size=curve.log_size + shift),
        estimate=evidence.estimate * math.exp(shift),
        lower=evidence.lower * math.exp(shift),
        upper=evidence.upper * math.exp(shift),
        note=f"{evidence.note} {REVISED * is_revised}".strip(),
    )


def _lower_bound(evidence: Evidence, noise: Noise, source: str, level: float) -> Evidence:
    """All that is used is that the overlap was at most `smallest_count`.

    The likelihood is the Poisson chance of that, for counts cut down by the usual design effect.
    """
    [people] = noise.people("pairs", noise.keys([source]))
    pairs = evidence.pairs * math.exp(people / evidence.seen) / USUAL_DESIGN_EFFECT
    shape = 1 + noise.limits.smallest_count / USUAL_DESIGN_EFFECT
    expected = np.geomspace(40 * shape, shape / 100, 200)
    chance = special.gammaincc(shape, expected)
    return replace(
        evidence,
        likelihood=Likelihood(np.log(pairs / expected), np.log(chance)),
        estimate=math.nan,
        lower=max(pairs / special.gammainccinv(shape, (1 - level) / 2), evidence.seen),
        upper=math.nan,
        needs_prior=True,
        loadings=(),
        doubts=(THIN,),
        note="",
    )
