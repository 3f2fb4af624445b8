"""Volunteers, whose estimates err by more than any design's variance shows."""

from dataclasses import dataclass

import numpy as np

from hiddenpop.weights.sample import WeightedSample
from hiddenpop.weights.subset import Subset

# In log odds. Pew's opt-in samples of 2016 missed twelve benchmarks by 11 points on average once
# adjusted, and by 12 before. `benchmarks.calibration_real_volunteers` turns those into these.
ADJUSTED_ALLOWANCE = 0.70
UNADJUSTED_ALLOWANCE = 0.76


@dataclass(frozen=True)
class Volunteers(Subset):
    """All the rows of `base`, with an `allowance` for who chose to take part."""

    allowance: float = UNADJUSTED_ALLOWANCE


def as_volunteers(sample: WeightedSample, allowance: float = UNADJUSTED_ALLOWANCE) -> Volunteers:
    everybody = np.ones(len(sample.weights), dtype=bool)
    return Volunteers(
        sample.weights,
        sample.degrees_of_freedom,
        sample,
        everybody,
        sample.notes,
        allowance=allowance,
    )
