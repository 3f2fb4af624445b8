"""Whether to trust a consensus, in words for someone who reads only the first page."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hiddenpop.notes import Notes
from hiddenpop.notes.consensus import ConsensusNote
from hiddenpop.size.evidence import Evidence
from hiddenpop.triangulate.consensus import Consensus
from hiddenpop.triangulate.pooling import kind_of
from hiddenpop.triangulate.published import GUESSES

WIDEST_GOOD = 4.0
"""The upper end of the 95% interval over its lower: from half the size to double."""


class Verdict(NamedTuple):
    trust: str
    """`good`, `fair`, `caution`, `weak` or `none`."""
    status: str
    notes: Notes


def judge(evidence: Sequence[Evidence], result: Consensus) -> Verdict:
    """Good needs checked sources on separate data, which agree on a narrow range; fair, one."""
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
    measured = [each for each in counted if kind_of(each) not in GUESSES]
    own = [each for each in measured if not each.kind]
    sound = [each for each in own if not each.doubts]
    if result.distribution is None:
        trust, status = "none", "excluded"
    elif result.without_experts is None or not measured:
        trust, status = "weak", "doubtful"
    elif clashes or not sound:
        trust, status = "caution", "doubtful"
    else:
        trust, status = "fair", "ok"
        _, lower, upper = result.distribution.summary(0.95)
        if len(set(map(_data_behind, sound))) > 1:
            if upper <= WIDEST_GOOD * lower:
                trust = "good"
            else:
                reasons.append(ConsensusNote.TOO_WIDE())
    passed = len({each.source or id(each) for each in sound})
    if counted and not measured:
        reasons.append(ConsensusNote.ONLY_GUESSES())
    elif own and not sound:
        reasons.append(
            ConsensusNote.ALL_DOUBTFUL()
            if len(own) == len(counted)
            else ConsensusNote.NONE_PASSED()
        )
        if trust == "caution":
            reasons += [d for d in own[0].doubts if all(d in each.doubts for each in own)]
    elif passed == 1 < result.sources:
        reasons.append(ConsensusNote.ONE_PASSED())
    elif passed > 1 == len(set(map(_data_behind, sound))):
        reasons.append(ConsensusNote.SAME_DATA())
    if len(own) < len(measured) and trust != "good":
        reasons.append(ConsensusNote.TYPED_IN())
    return Verdict(trust, status, tuple(reasons))


def _data_behind(evidence: Evidence) -> str | int:
    """Loadings show a survey even where that has no name."""
    unnamed = "" if evidence.loadings else id(evidence)
    return evidence.pool or evidence.survey or evidence.source or unnamed
