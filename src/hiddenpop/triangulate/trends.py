"""The change in a population's size between two rounds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from hiddenpop.errors import check_level
from hiddenpop.size.distribution import SizeDistribution

POINTS = 500


@dataclass(frozen=True)
class Trend:
    ratio: float
    """The later size over the earlier."""
    lower: float
    upper: float
    chance_of_rise: float
    direction: Literal["rise", "fall", "unclear"]
    sentence: str


def trend(
    earlier: SizeDistribution,
    later: SizeDistribution,
    *,
    level: float = 0.95,
    same_experts: bool = True,
    same_methods: bool = True,
) -> Trend:
    """The ratio of sizes, treating the two rounds as independent.

    Rounds that share a prior are both drawn towards it, and a bias that lasts would cancel from the
    ratio. Nothing in the data says how much bias lasts, so none is assumed to: the interval errs on
    the wide side. If the experts' figures or the methods changed, that alone can move the ratio,
    and the sentence says so.
    """
    check_level(level)
    points = (np.arange(POINTS) + 0.5) / POINTS
    ratios = np.divide.outer(later.quantile(points), earlier.quantile(points))
    ratio, lower, upper = np.quantile(ratios, [0.5, (1 - level) / 2, (1 + level) / 2]).tolist()
    span = f"from {_in_words(lower)} to {_in_words(upper)}"
    direction: Literal["rise", "fall", "unclear"]
    if lower <= 1 <= upper:
        direction = "unclear"
        sentence = f"The rounds cannot show whether the size changed: it may be anywhere {span}."
    else:
        direction = "rise" if lower > 1 else "fall"
        verb = "grown" if lower > 1 else "shrunk"
        sentence = f"The population appears to have {verb}: it is {_in_words(ratio)} ({span})."
    if not same_experts:
        sentence += " The experts' figures differ between the rounds, which also moves the result."
    if not same_methods:
        sentence += " The rounds used different methods, which also moves the result."
    return Trend(ratio, lower, upper, float((ratios > 1).mean()), direction, sentence)


def _in_words(ratio: float) -> str:
    if ratio >= 2:
        return f"{ratio:,.{1 if ratio < 10 else 0}f} times as large"
    change = min(abs(ratio - 1), 0.99)
    amount = "under 1%" if change < 0.01 else f"{change:.0%}"
    return f"{amount} {'larger' if ratio > 1 else 'smaller'}"
