"""Where sources clash with each other, with the experts or with a count."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray
from hiddenpop.notes import Note, Notes
from hiddenpop.notes.consensus import ConsensusNote
from hiddenpop.notes.size_sources import SourceName
from hiddenpop.size.convolution import convolve_normal
from hiddenpop.size.evidence import Evidence
from hiddenpop.triangulate.experts import Expert, experts_disagree

HARMLESS_BIAS = 0.1
"""Allowed to each source, so that two very precise estimates do not clash over a small gap."""
FALSE_ALARMS = 0.05


def between_sources(evidence: Sequence[Evidence], grid: FloatArray) -> list[Note]:
    """Likelihood-ratio tests that two sources measure one size, at 5% over all the pairs."""
    curves = [
        (each, convolve_normal(each.likelihood, np.array([HARMLESS_BIAS]))[0].at(grid))
        for each in evidence
        if each.likelihood is not None
    ]
    pairs = [
        sorted([a, b], key=lambda pair: -pair[1].argmax())
        for a, b in combinations(curves, 2)
        if not (a[0].source and a[0].source == b[0].source)
    ]
    several_surveys = len({each.survey for each in evidence if each.survey}) > 1
    return sorted(
        ConsensusNote.SOURCES_CLASH(
            larger=_name(high, several_surveys, is_first=True), smaller=_name(low, several_surveys)
        )
        for (high, above), (low, below) in pairs
        if _clash(above, below, FALSE_ALARMS / len(pairs))
    )


def with_experts(
    experts: Sequence[Expert], log_likelihood: FloatArray, grid: FloatArray
) -> list[Note]:
    """The evidence clashes with the experts only if it clashes with each of them.

    For precise evidence that is when it falls outside every expert's range.
    """
    found = []
    if experts_disagree(experts):
        found.append(ConsensusNote.EXPERTS_DISAGREE())
    if all(_clash(log_likelihood, _from_median(each, grid), FALSE_ALARMS) for each in experts):
        above = {bool(np.exp(grid[log_likelihood.argmax()]) > each.median) for each in experts}
        if len(above) == 1:
            kind = ConsensusNote.ABOVE_EXPERTS if above.pop() else ConsensusNote.BELOW_EXPERTS
            found.append(kind())
    return found


def below_count(estimate: float, evidence: Sequence[Evidence]) -> Notes:
    """A flag if a programme counted more people than this estimate allows."""
    if not any(each.programme_count > estimate * (1 + 1e-9) for each in evidence):
        return ()
    return (ConsensusNote.BELOW_COUNT(),)


def _from_median(expert: Expert, grid: FloatArray) -> FloatArray:
    """The expert's log density with the step at the median taken out."""
    scale = np.where(grid < np.log(expert.median), *expert.scales)
    return expert.log_density(grid) + np.log(scale)


def _clash(first: FloatArray, second: FloatArray, chance: float) -> bool:
    loss = first.max() + second.max() - (first + second).max()
    return bool(2 * loss > special.chdtri(1, chance))


def _name(evidence: Evidence, with_survey: bool, *, is_first: bool = False) -> str:
    """A method with no words of its own goes by its code."""
    names, key = SourceName.__members__, evidence.method.upper()
    kind = names.get(f"{key}_FIRST" if is_first else key, names.get(key))
    name = kind() if kind else evidence.method
    if evidence.label:
        name = SourceName.LABELLED(source=name, label=evidence.label)
    if with_survey and evidence.survey:
        name = SourceName.FROM_SURVEY(source=name, survey=evidence.survey)
    return name
