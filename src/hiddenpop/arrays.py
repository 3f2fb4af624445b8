"""Array types."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]

# What `rng=` accepts: a seed or a generator.
Seed = int | np.random.Generator | None
