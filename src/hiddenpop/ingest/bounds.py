"""Results that are not plain numbers, such as a viral load of "<40" or "undetectable".

They lie at one end of the scale, so that leaving them out moves every share and mean.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hiddenpop.arrays import BoolArray, IntArray
from hiddenpop.tables.column import Column
from hiddenpop.tables.numbers import read_numbers

_UNDER = r"<|under|below|less than|moins de|menos de"
_AT_MOST = r"<=|=<|≤"
_OVER = r">=|=>|≥|>|over|above|more than|plus de|m[aá]s de|mais de"
_NUMBER = r"\d(?:[\d., ]*\d)?"
_BOUND = (
    rf"(?i)^(?:(?:(?P<at_most>{_AT_MOST})|(?P<under>{_UNDER})|{_OVER}) ?(?P<limit>{_NUMBER})\D*"
    rf"|(?P<least>{_NUMBER}) ?(?:\+|or more|or over))$"
)
_BEYOND_THE_TEST = (
    r"(?i)^(?:[<>≤≥] ?[a-z]{3,4}|tnd|ldl|bdl|bld|lod|loq|lloq|(?:un|in|non.?)d[eé]tect\w+"
    r"|(?:target )?not detect\w+|no detect\w+|n[aã]o detec\w+|below .*(?:limit|detection).*"
    r"|не обнаруж.*|неопределяем.*)$"
)


def are_results(column: Column, which: BoolArray) -> BoolArray:
    """Which of the column's values `which` are bounds, or say that a test found nothing."""
    found, shown = which.copy(), column.shown[which]
    found[which] = shown.str.match(_BOUND) | shown.str.match(_BEYOND_THE_TEST)
    return found


def place_bounds(texts: pd.Series, cuts: Sequence[float]) -> IntArray:
    """The group of each bound that lies wholly below or above the `cuts`; else -1."""
    parts = texts.str.extract(_BOUND)
    limits = read_numbers(parts["limit"].fillna(parts["least"]).fillna(""))
    # Where the decimal mark is in doubt, both readings must agree.
    low, high = np.fmin(limits.point, limits.comma), np.fmax(limits.point, limits.comma)
    under, at_most = parts["under"].notna().to_numpy(), parts["at_most"].notna().to_numpy()
    first = (under & (high <= cuts[0])) | (at_most & (high < cuts[0]))
    last = ~(under | at_most) & (low >= cuts[-1])
    return np.select([first, last], [0, len(cuts)], -1)
