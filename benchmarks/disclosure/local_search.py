"""Quick ways from the true table to others that fit. Finding none proves nothing.

Unequal counts are held in one order, which needs no binary variables. The linear program then
picks the cells to change, and only those are solved for in whole numbers.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from benchmarks.disclosure.cells import Mask, Vector
from benchmarks.disclosure.knowledge import TOLERANCE, Fact, Knowledge

ATTEMPTS = 30
REACH = 4
TIE_BREAK = 1e-5
SECONDS = 0.5
"""For one shortcut. Giving it up only leaves more to the full search."""


class LocalSearch:
    def __init__(self, knowledge: Knowledge, truth: Vector, rng: np.random.Generator) -> None:
        self.knowledge, self.truth, self.rng = knowledge, truth, rng
        self.true_order = self._order_of(truth)

    def pulled(self, gain: Vector) -> Vector | None:
        """A table in which cells have moved by a few people, the way that `gain` pulls them."""
        known = [self.knowledge.linear, *self.true_order]
        return self._whole(known, gain, REACH, free=np.zeros(len(gain), bool))

    def tables_with(self, alternatives: Sequence[Fact]) -> Iterator[Vector | None]:
        """Attempts at a table that fits one of the facts too."""
        no_gain, free = np.zeros(len(self.truth)), np.zeros(len(self.truth), bool)
        orders = dict.fromkeys(range(len(alternatives)), self.true_order)
        for _ in range(ATTEMPTS if self.knowledge.unequal else 3):
            for at in list(orders):
                fact = alternatives[at]
                wanted = LinearConstraint(sparse.csr_array([fact.count]), fact.low, fact.high)
                known = [self.knowledge.linear, wanted]
                yield self._whole([*known, *orders[at]], no_gain, math.inf, free)
                # A count may have to pass others: take the order of a table that breaks little.
                if (rough := self._moved(known, no_gain, math.inf, soft=orders[at])) is None:
                    del orders[at]
                else:
                    orders[at] = self._order_of(self.truth + rough * self.rng.uniform(0.9, 1.1))

    def _order_of(self, table: Vector) -> list[LinearConstraint]:
        constraints = []
        for each in self.knowledge.unequal:
            values = each.counts @ (table + TIE_BREAK * self.truth)
            before = (each.pairs & (values[:, None] < values)) * 1.0
            constraints.append(LinearConstraint(each.differences(before > before @ before), 1))
        return constraints

    def _whole(
        self, known: list[LinearConstraint], gain: Vector, reach: float, free: Mask
    ) -> Vector | None:
        """`free` grows by the cells that this attempt changes, which gives the next more room."""
        if (rough := self._moved(known, gain, reach)) is None:
            return None
        if np.abs(rough - rough.round()).max() < TOLERANCE:
            return self.truth + rough.round()
        free |= np.abs(rough) > TOLERANCE
        sums, low, high = self._about_truth(known)
        found = milp(
            -gain[free],
            constraints=LinearConstraint(sums[:, free], low, high),
            integrality=1,
            bounds=Bounds(-self.truth[free], reach),
            options={"node_limit": 1, "mip_rel_gap": 0.9, "time_limit": SECONDS},
        )
        if found.x is None:
            return None
        table = self.truth.copy()
        table[free] += found.x.round()
        return table

    def _moved(
        self,
        known: list[LinearConstraint],
        gain: Vector,
        reach: float,
        soft: Sequence[LinearConstraint] = (),
    ) -> Vector | None:
        """A change to few cells, in fractions of people. `soft` limits can be broken at a price."""
        sums, low, high = self._about_truth([*soft, *known])
        size, breaks = len(self.truth), sum(each.A.shape[0] for each in soft)
        # The variables are each cell's rise, its fall, and how far each soft limit is broken.
        costs = np.concatenate([-gain, gain]) + self.rng.uniform(0.005, 0.05, 2 * size)
        most = np.concatenate([[math.inf] * size, self.truth, [math.inf] * breaks])
        found = milp(
            np.append(costs, self.rng.exponential(1, breaks)),
            constraints=LinearConstraint(
                sparse.hstack([sums, -sums, sparse.eye_array(len(low), breaks)]), low, high
            ),
            bounds=Bounds(0, np.minimum(most, reach)),
        )
        return None if found.x is None else found.x[:size] - found.x[size : 2 * size]

    def _about_truth(
        self, known: list[LinearConstraint]
    ) -> tuple[sparse.csc_array, Vector, Vector]:
        below, above = np.hstack([each.residual(self.truth) for each in known])
        return sparse.vstack([each.A for each in known], format="csc"), -below, above
