"""Grids for log N that are fine where it matters, whether evidence is sharp or wide."""

import math
from collections.abc import Iterable

import numpy as np

from hiddenpop.arrays import FloatArray
from hiddenpop.size.distribution import SizeDistribution

LARGEST_SIZE = 1e10
"""More than everyone alive: the upper bound where an area's adults are not given."""
STEP = 0.15


def around(centre: float, sd: float) -> FloatArray:
    """Points a small part of `sd` apart near the centre, and ever further apart beyond."""
    steps = math.ceil(math.asinh(math.log(LARGEST_SIZE) / sd) / STEP)
    return centre + sd * np.sinh(STEP * np.arange(-steps, steps + 1))


def merged(grids: Iterable[FloatArray], smallest: float, largest: float) -> FloatArray:
    """All the points between two sizes, and those sizes themselves."""
    low, high = math.log(smallest), math.log(largest)
    return np.unique(np.clip(np.concatenate([np.linspace(low, high, 33), *grids]), low, high))


def distribution_on(grid: FloatArray, log_density: FloatArray) -> SizeDistribution:
    """Drop the empty ends, and subdivide so that straight lines follow the density itself."""
    held = np.flatnonzero(log_density > log_density.max() - 40)
    first, last = max(held[0] - 1, 0), min(held[-1] + 1, len(grid) - 1)
    positions = np.linspace(first, last, 3 * (last - first) + 1)
    fine = np.unique(np.interp(positions, np.arange(len(grid)), grid))
    return SizeDistribution.from_log_density(fine, np.interp(fine, grid, log_density))
