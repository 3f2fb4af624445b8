"""What each gate says of its published figures, and so what the reader may assume."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Promise:
    noise: float = 0
    """The most, in people, by which a count or a share is moved before it is rounded."""
    count_step: int = 1
    share_steps: tuple[float, float] = (0, 0)
    """What a share is rounded to, below a published n of 1,000 and from there on."""
    least_shown: tuple[int, int] = (0, 0)
    """The smallest true n of a row with figures: one without `among`, and one with."""
    most_withheld: tuple[float, float] = (math.inf, math.inf)
    """Likewise the largest true n of a row without figures."""
    named_from: int
    """A category or a group has rows if, and only if, its count with noise reaches this."""


EXACT = Promise(named_from=5)
"""Version 0.2.0. It withholds rows for many reasons, so the reader infers nothing from a blank."""

ROUNDED = Promise(
    count_step=5,
    share_steps=(0.01, 0.01),
    least_shown=(25, 25),
    most_withheld=(24, 24),
    named_from=10,
)

NOISY = Promise(
    noise=10,
    count_step=5,
    share_steps=(0.01, 0.001),
    least_shown=(26, 19),
    most_withheld=(31, 24),
    named_from=10,
)
