"""Whether to trust a consensus, in words for someone who reads only the first page."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hiddenpop.notes import Notes
from hiddenpop.notes.consensus import ConsensusNote
from hiddenpop.size.evidence import Evidence
from hiddenpop.triangulate.consensus import Consensus


class Verdict(NamedTuple):
    trust: str
    """`good`, `fair`, `caution`, `weak` or `none`."""
    status: str
    notes: Notes


def judge(evidence: Sequence[Evidence], result: Consensus) -> Verdict:
    """Good needs two sources that pass their checks and agree; fair, one."""
    clashes = [*result.conflicts, *result.flags]
    if any(math.isnan(each.estimate) and each.lower > result.upper for each in evidence):
        clashes.append(ConsensusNote.BELOW_LOWER_BOUND())
    reasons = list(result.notes)
    for clash in clashes:
        reasons.append(clash)
        if clash.kind is ConsensusNote.EXPERTS_DISAGREE:
            reasons.append(ConsensusNote.WIDER_PRIOR())
    counted = [
        each for each, part in zip(evidence, result.contributions, strict=True) if part.weight
    ]
    sound = {each.source or id(each) for each in counted if not each.doubts}
    if result.distribution is None:
        trust, status = "none", "excluded"
    elif result.without_experts is None:
        trust, status = "weak", "doubtful"
    elif clashes or not sound:
        trust, status = "caution", "doubtful"
    else:
        trust, status = "good" if len(sound) > 1 else "fair", "ok"
    if counted and not sound:
        reasons.append(ConsensusNote.ALL_DOUBTFUL())
        if trust == "caution":
            reasons += [d for d in counted[0].doubts if all(d in each.doubts for each in counted)]
    elif len(sound) == 1 < result.sources:
        reasons.append(ConsensusNote.ONE_PASSED())
    return Verdict(trust, status, tuple(reasons))
