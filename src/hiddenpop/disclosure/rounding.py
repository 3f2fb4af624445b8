"""Figures to the digits that are published. More would be an exact count in disguise."""

from typing import Any

import numpy as np

from hiddenpop.arrays import FloatArray

LARGE_SAMPLE = 1000
"""From this many people on, shares are given to a tenth of a percent."""
ENDS = np.array([0.001, 0.005, 0.01, 0.02, 0.05])


def to_places(values: Any, places: Any) -> FloatArray:
    values, places = np.broadcast_arrays(np.asarray(values, dtype=float), places)
    rounded = [
        round(value, int(place)) if np.isfinite(place) else value
        for value, place in zip(values.ravel().tolist(), places.ravel().tolist(), strict=True)
    ]
    return np.reshape(rounded, values.shape) + 0.0


def rough(values: Any, digits: int = 2) -> FloatArray:
    """To two significant digits."""
    return to_places(values, digits - 1 + _first_place(values))


def percents(shares: Any, people: Any) -> FloatArray:
    return to_places(shares, np.where(np.asarray(people) >= LARGE_SAMPLE, 3, 2))


def with_ends(shares: Any, people: Any, few: int) -> tuple[FloatArray, np.ndarray]:
    """Shares in percents, and beside each "under", "over" or None.

    No share is published as nobody or everybody. It stops at the first of `ENDS` that is worth
    `few` people, or at the last.
    """
    shares = np.asarray(shares, dtype=float)
    worth = np.searchsorted(ENDS, few / np.maximum(np.asarray(people, dtype=float), 1))
    end = ENDS[np.minimum(worth, len(ENDS) - 1)] if few else -np.inf
    beyond = [shares < end, shares > 1 - end]
    bound = np.select(beyond, np.array(["under", "over"], dtype=object), np.array(None))
    return np.select(beyond, [end, 1 - end], percents(shares, people)), bound


def to_error(values: Any, error: Any) -> FloatArray:
    """To the first significant digit of their error, or to three digits where that is unknown."""
    places = _first_place(error)
    return to_places(values, np.where(np.isfinite(places), places, 2 + _first_place(values)))


def _first_place(values: Any) -> FloatArray:
    """The decimal place of the first significant digit; not finite for 0 and for a blank."""
    with np.errstate(divide="ignore"):
        return -np.floor(np.log10(np.abs(np.asarray(values, dtype=float))))
