"""Plain sentences on where sources clash with each other, with the experts or with a count."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray
from hiddenpop.size.blur import blur
from hiddenpop.size.evidence import Evidence
from hiddenpop.triangulate.experts import Expert, experts_disagree

HARMLESS_BIAS = 0.1
"""Allowed to each source, so that two very precise estimates do not clash over a small gap."""
FALSE_ALARMS = 0.05

WIDER_PRIOR = "The prior is wider for it, and no estimate can be rated great."
NAMES = {
    "sspse": "SS-PSE",
    "sspse_plain": "plain SS-PSE",
    "multiplier": "the multiplier",
    "crowd": "the wisdom of the crowd",
    "capture_recapture": "capture-recapture",
    "scale_up": "network scale-up",
    "other": "the outside estimate",
}


def between_sources(evidence: Sequence[Evidence], grid: FloatArray) -> list[str]:
    """Likelihood-ratio tests that two sources measure one size, at 5% over all the pairs."""
    curves = [
        (each, blur(each.likelihood, np.array([HARMLESS_BIAS]))[0].at(grid))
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
        f"{_sentence_case(_name(high, several_surveys))} points to a larger population than "
        f"{_name(low, several_surveys)}, by more than chance explains. At least one is biased."
        for (high, above), (low, below) in pairs
        if _clash(above, below, FALSE_ALARMS / len(pairs))
    )


def with_experts(
    experts: Sequence[Expert], log_likelihood: FloatArray, grid: FloatArray
) -> list[str]:
    """The evidence clashes with the experts only if it clashes with each of them.

    For precise evidence that is when it falls outside every expert's range.
    """
    found = []
    if experts_disagree(experts):
        found.append(
            f"The experts disagree: one's lowest figure is above another's highest. {WIDER_PRIOR}"
        )
    if all(_clash(log_likelihood, _from_median(each, grid), FALSE_ALARMS) for each in experts):
        above = {bool(np.exp(grid[log_likelihood.argmax()]) > each.median) for each in experts}
        if len(above) == 1:
            found.append(
                f"The evidence points to a {'larger' if above.pop() else 'smaller'} population "
                "than the experts expected. Check that both mean the same people and area."
            )
    return found


def below_count(estimate: float, evidence: Sequence[Evidence]) -> tuple[str, ...]:
    """A flag if a programme counted more people than this estimate allows."""
    if not any(each.programme_count > estimate * (1 + 1e-9) for each in evidence):
        return ()
    return (
        "A programme counted more people than this estimate. Either the estimate is too low, or "
        "the count holds duplicates or people from outside the population.",
    )


def _from_median(expert: Expert, grid: FloatArray) -> FloatArray:
    """The expert's log density with the step at the median taken out."""
    scale = np.where(grid < np.log(expert.median), *expert.scales)
    return expert.log_density(grid) + np.log(scale)


def _clash(first: FloatArray, second: FloatArray, chance: float) -> bool:
    loss = first.max() + second.max() - (first + second).max()
    return bool(2 * loss > special.chdtri(1, chance))


def _name(evidence: Evidence, with_survey: bool) -> str:
    name = NAMES.get(evidence.method, evidence.method)
    label = f" '{evidence.label}'" if evidence.label else ""
    return name + label + (f" from {evidence.survey}" if with_survey and evidence.survey else "")


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
