"""What would narrow a consensus most: another kind of method, or larger samples."""

import math
from collections.abc import Sequence
from dataclasses import replace

from hiddenpop.notes import Notes
from hiddenpop.notes.consensus import ConsensusNote
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.outside import USUAL_SE
from hiddenpop.triangulate.consensus import Consensus, consensus
from hiddenpop.triangulate.pooling import Bias
from hiddenpop.triangulate.weighing import MOST_ESTIMATES, Inputs


def what_would_narrow(inputs: Inputs, today: Consensus, bias: Bias, *, level: float) -> Notes:
    """A quick comparison, in which the new data agree with today's. A plan simulates them."""
    counted = sum(part.weight > 0 for part in today.contributions)
    if today.distribution is None or counted == MOST_ESTIMATES:
        return ()
    decided = inputs.confidence or [None] * len(inputs.evidence)

    def fold(evidence: Sequence[Evidence], *confidence: float | None) -> float:
        after = consensus(
            evidence,
            inputs.experts,
            confidence=confidence,
            adults=inputs.adults,
            population_type=inputs.population_type,
            level=level,
            bias=bias,
            explain=False,
        )
        return _fold(after)

    curve = Likelihood.normal(math.log(today.estimate), USUAL_SE["multiplier"])
    method = fold([*inputs.evidence, Evidence(method="new", likelihood=curve)], *decided, None)
    if not today.sources:
        return (ConsensusNote.FIRST_METHOD(now=_fold(today), method=method),)
    sample = fold([*map(_from_twice_the_sample, inputs.evidence)], *decided)
    kind = ConsensusNote.ANOTHER_METHOD if method <= sample else ConsensusNote.LARGER_SAMPLES
    return (kind(now=_fold(today), method=method, sample=sample),)


def _fold(result: Consensus) -> float:
    return float(f"{result.upper / result.lower:.2g}")


def _from_twice_the_sample(evidence: Evidence) -> Evidence:
    """Only the part of its variance that is due to sampling is halved."""
    if (curve := evidence.likelihood) is None:
        return evidence
    sampling = 1.0
    if evidence.whole_error:
        lower, upper = evidence.sampling_interval
        is_known = 0 < lower < upper and 0 < evidence.lower < evidence.upper
        part = (
            math.log(upper / lower) / math.log(evidence.upper / evidence.lower) if is_known else 0
        )
        sampling = min(part, 1) ** 2
    sharper = replace(curve, log_likelihood=curve.log_likelihood / (1 - sampling / 2))
    return replace(evidence, likelihood=sharper)
