"""Constraints on a table of whole numbers, and the integer program that solves them."""

import math
from dataclasses import dataclass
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

    @cached_property
    def linear(self) -> LinearConstraint:
        counts, low, high = zip(*((f.count, f.low, f.high) for f in self.facts), strict=True)
        return LinearConstraint(sparse.csr_array(np.array(counts)), low, high)

    def contradicted_by(self, table: Vector) -> list[str]:
        slack = np.minimum(*self.linear.residual(table))
        broken = [self.facts[at].source for at in np.flatnonzero(slack < -TOLERANCE)]
        broken += [each.source for each in self.unequal if each.clashes(table).any()]
        return broken + ["A count is negative"] * bool((table < 0).any())

    def table_with(self, fact: Fact, near: Vector | None = None) -> Vector | None:
        """A table that fits all that is known and this fact too, or None if there is none.

        Unequal pairs are many and each costs a binary variable, so one joins the program only
        after a solution has made it equal. Few do if the search starts `near` a table that fits.
        """
        start = np.zeros(len(fact.count)) if near is None else near
        counts = sparse.vstack([self.linear.A, sparse.csr_array([fact.count])])
        low, high = np.append(self.linear.lb, fact.low), np.append(self.linear.ub, fact.high)
        size, differences = len(start), sparse.csr_array((0, len(start)))
        while True:
            # The variables are each cell's rise, its fall, and a binary for each difference: at 0
            # the difference is 1 or more, and at 1 it is −1 or less.
            signs, sums = differences.shape[0], sparse.vstack([counts, differences])
            flips = sparse.eye_array(sums.shape[0], signs, k=-len(low)) * (self.widest_gap + 1)
            found = milp(
                np.repeat([1, 0], [2 * size, signs]),
                constraints=LinearConstraint(
                    sparse.hstack([sums, -sums, flips]),
                    np.append(low, [1] * signs) - sums @ start,
                    np.append(high, [self.widest_gap] * signs) - sums @ start,
                ),
                integrality=1,
                bounds=Bounds(0, np.concatenate([[math.inf] * size, start, [1] * signs])),
                options={"node_limit": MOST_NODES, "mip_rel_gap": 0.9},
            )
            if found.status == 2:
                return None
            if found.x is None:
                raise Undecided(found.message)
            table = start + found.x[:size].round() - found.x[size : 2 * size].round()
            clashes = [each.differences(np.triu(each.clashes(table))) for each in self.unequal]
            if not any(each.shape[0] for each in clashes):
                return table
            differences = sparse.vstack([differences, *clashes])
