"""The change in a population's size between two rounds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from hiddenpop.errors import check_level
from hiddenpop.notes import Note, Notes, text_of
from hiddenpop.notes.trends import TrendNote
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
    notes: Notes

    @property
    def sentence(self) -> str:
        return text_of(self.notes)


def trend(
    earlier: SizeDistribution,
    later: SizeDistribution,
    *,
    level: float = 0.95,
    same_experts: bool = True,
    same_methods: bool = True,
) -> Trend:
    """The change in a population's size between two rounds.

    Parameters
    ----------
    earlier, later : SizeDistribution
        Each round's size, such as its consensus' `distribution`.
    level : float
        The level of the interval, such as 0.95.
    same_experts, same_methods : bool
        If either changed, that alone can move the ratio, and the sentence says so.

    Returns
    -------
    Trend
        The median `ratio`, its `lower` and `upper`, `chance_of_rise`, `direction` and `sentence`.

    Notes
    -----
    The ratio is later / earlier, with the rounds taken as independent. Rounds that share a prior
    are both drawn towards it, and a bias that lasts would cancel from the ratio. Nothing in the
    data says how much bias lasts, so none is assumed to: the interval errs on the wide side.

    Examples
    --------
    >>> from hiddenpop import Expert, expert_prior, trend
    >>> rounds = [expert_prior([Expert("A", size, low=0.8 * size)]) for size in (1000, 3000)]
    >>> change = trend(*rounds)
    >>> round(change.ratio, 1), change.direction
    (3.0, 'rise')
    """
    check_level(level)
    points = (np.arange(POINTS) + 0.5) / POINTS
    ratios = np.divide.outer(later.quantile(points), earlier.quantile(points))
    ratio, lower, upper = np.quantile(ratios, [0.5, (1 - level) / 2, (1 + level) / 2]).tolist()
    ends = {"lower": _in_words(lower), "upper": _in_words(upper)}
    direction: Literal["rise", "fall", "unclear"]
    if lower > 1:
        direction, notes = "rise", [TrendNote.RISE(ratio=_in_words(ratio), **ends)]
    elif upper < 1:
        direction, notes = "fall", [TrendNote.FALL(ratio=_in_words(ratio), **ends)]
    else:
        direction, notes = "unclear", [TrendNote.UNCLEAR(**ends)]
    if not same_experts:
        notes.append(TrendNote.OTHER_EXPERTS())
    if not same_methods:
        notes.append(TrendNote.OTHER_METHODS())
    return Trend(ratio, lower, upper, float((ratios > 1).mean()), direction, tuple(notes))


def _in_words(ratio: float) -> Note:
    if ratio >= 2:
        return (TrendNote.TIMES if ratio < 10 else TrendNote.MANY_TIMES)(ratio=ratio)
    change = min(abs(ratio - 1), 0.99)
    if change < 0.01:
        return TrendNote.HARDLY_LARGER() if ratio > 1 else TrendNote.HARDLY_SMALLER()
    return (TrendNote.LARGER if ratio > 1 else TrendNote.SMALLER)(change=change)
