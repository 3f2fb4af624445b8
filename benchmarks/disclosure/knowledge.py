"""Constraints on a table of whole numbers, and the integer programs that explore them."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from benchmarks.disclosure.cells import Mask, Vector

TOLERANCE = 1e-6
MOST_NODES = 5000
"""A limit in nodes, unlike one in seconds, gives the same verdict on every machine."""


class Undecided(Exception):
    """The solver found no table, and no proof that there is none."""


@dataclass(frozen=True)
class Fact:
    """That a sum of cells lies between two numbers."""

    count: Vector
    low: float
    high: float
    source: str = ""


@dataclass(frozen=True)
class Unequal:
    """Counts of which certain pairs are known to differ, though not in which direction."""

    counts: sparse.csr_array
    pairs: Mask
    source: str

    def clashes(self, table: Vector) -> Mask:
        values = self.counts @ table
        return self.pairs & (values[:, None] == values)

    def differences(self, pairs: Mask) -> sparse.csr_array:
        first, second = np.nonzero(pairs)
        return self.counts[second] - self.counts[first]


@dataclass
class Knowledge:
    facts: list[Fact]
    unequal: list[Unequal]
    widest_gap: float
    """The most by which the counts of an unequal pair can differ."""
    _not_zero: list[sparse.csr_array] = field(default_factory=list)

    @cached_property
    def _linear(self) -> LinearConstraint:
        counts, low, high = zip(*((f.count, f.low, f.high) for f in self.facts), strict=True)
        return LinearConstraint(sparse.csr_array(np.array(counts)), low, high)

    def contradicted_by(self, table: Vector) -> list[str]:
        slack = np.minimum(*self._linear.residual(table))
        broken = [self.facts[at].source for at in np.flatnonzero(slack < -TOLERANCE)]
        broken += [each.source for each in self.unequal if each.clashes(table).any()]
        return broken + ["A count is negative"] * bool((table < 0).any())

    def table_with(self, fact: Fact) -> Vector | None:
        """A table that fits all that is known and this fact too, or None if there is none.

        Unequal pairs are many and each costs a binary variable, so one joins the program only
        after a solution has made it equal.
        """
        size = len(fact.count)
        known = [
            self._linear,
            LinearConstraint(sparse.csr_array([fact.count]), fact.low, fact.high),
        ]
        while True:
            signs = sum(each.shape[0] for each in self._not_zero)
            constraints = [
                LinearConstraint(
                    sparse.hstack([each.A, sparse.csr_array((each.A.shape[0], signs))]),
                    each.lb,
                    each.ub,
                )
                for each in known
            ]
            if signs:
                # With its binary at 0 a difference is 1 or more, and at 1 it is −1 or less.
                flip = (self.widest_gap + 1) * sparse.eye_array(signs)
                either_way = sparse.hstack([sparse.vstack(self._not_zero), flip])
                constraints.append(LinearConstraint(either_way, 1, self.widest_gap))
            found = milp(
                np.zeros(size + signs),
                constraints=constraints,
                integrality=1,
                bounds=Bounds(0, np.repeat([math.inf, 1], [size, signs])),
                options={"node_limit": MOST_NODES},
            )
            if found.status == 2:
                return None
            if found.x is None:
                raise Undecided(found.message)
            table = found.x[:size].round()
            clashes = [each.differences(np.triu(each.clashes(table))) for each in self.unequal]
            if not any(each.shape[0] for each in clashes):
                return table
            self._not_zero += clashes

    def table_near(self, start: Vector, cost: Vector, reach: int) -> Vector:
        """A cheap table within `reach` of `start`, whose unequal counts stay in the same order."""
        below, above = self._linear.residual(start)
        constraints = [LinearConstraint(self._linear.A, -below, above)]
        for each in self.unequal:
            values = each.counts @ start
            before = (each.pairs & (values[:, None] < values)) * 1.0
            steps = each.differences(before > before @ before)
            constraints.append(LinearConstraint(steps, 1 - steps @ start, math.inf))
        found = milp(
            cost,
            constraints=constraints,
            integrality=1,
            bounds=Bounds(-np.minimum(start, reach), reach),
            options={"node_limit": 1, "mip_rel_gap": 0.5},
        )
        return start if found.x is None else start + found.x.round()
