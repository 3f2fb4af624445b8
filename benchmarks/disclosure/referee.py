"""Which secrets the reader has fixed: those that hold in every table that fits what it knows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from scipy import sparse

from benchmarks.disclosure.cells import Cells, Vector
from benchmarks.disclosure.generator import Case
from benchmarks.disclosure.knowledge import Fact, Knowledge, Undecided
from benchmarks.disclosure.local_search import LocalSearch
from benchmarks.disclosure.promises import Promise
from benchmarks.disclosure.reader import Tables, read
from benchmarks.disclosure.secrets import FEW, Kind, Secret, secrets


class BrokenPromise(AssertionError):
    """The truth does not fit what the reader concluded, so the reader's failure proves nothing."""


@dataclass
class Verdict:
    secrets: int
    wins: dict[Kind, str] = field(default_factory=dict)
    """The first secret of each kind that was fixed."""
    undecided: list[str] = field(default_factory=list)


def judge(case: Case, published: Sequence[Tables], promise: Promise) -> Verdict:
    cells = Cells(case.study)
    knowledge, truth = read(cells, published, promise), cells.tally(case.releases)
    if broken := knowledge.contradicted_by(truth):
        raise BrokenPromise("; ".join(broken))
    at_stake = secrets(cells, truth)
    verdict, doubts = Verdict(len(at_stake)), _Doubts(knowledge, truth, at_stake)
    doubts.wander()
    for at, secret in enumerate(at_stake):
        if doubts.is_open[at] and secret.kind not in verdict.wins:
            try:
                if doubts.is_fixed(secret.fact) and not any(map(doubts.is_fixed, secret.unless)):
                    verdict.wins[secret.kind] = secret.fact.source
            except Undecided:
                verdict.undecided.append(secret.fact.source)
    return verdict


class _Doubts:
    """The secrets that no table found so far has contradicted."""

    def __init__(self, knowledge: Knowledge, truth: Vector, at_stake: Sequence[Secret]) -> None:
        self.knowledge, self.truth = knowledge, truth
        self.rng = np.random.default_rng(0)
        self.search = LocalSearch(knowledge, truth, self.rng)
        facts = [secret.fact for secret in at_stake]
        self.counts = sparse.csr_array(np.reshape([f.count for f in facts], (-1, len(truth))))
        self.low, self.high = np.reshape([(f.low, f.high) for f in facts], (-1, 2)).T
        self.is_open = np.ones(len(facts), bool)

    def wander(self) -> None:
        """Push many open secrets out of their ranges at once, for as long as that works."""
        # A count of 1 to 4 is mostly pushed towards the nearer of 0 and 5.
        nearer = (self.counts @ self.truth - 0.5) / FEW
        chance_up = np.select([self.low == 0, self.high == 1], [1, 0], nearer)
        misses = 0
        while (left := self.is_open.sum()) and misses < 3:
            pull, luck = self.is_open * self.rng.random((2, len(chance_up)))
            self._note(self.search.pulled(np.where(luck < chance_up, pull, -pull) @ self.counts))
            misses += self.is_open.sum() == left

    def is_fixed(self, fact: Fact) -> bool:
        below, above = Fact(fact.count, 0, fact.low - 1), Fact(fact.count, fact.high + 1, math.inf)
        others = (below, above) if fact.low else (above,)
        found = chain(
            self.search.tables_with(others),
            (self.knowledge.table_with(other, near=self.truth) for other in others),
        )
        table = next((each for each in found if each is not None), None)
        self._note(table)
        if table is not None and fact.low <= fact.count @ table <= fact.high:
            raise Undecided("The solver's table is not the one that was asked for")
        return table is None

    def _note(self, table: Vector | None) -> None:
        if table is None:
            return
        if broken := self.knowledge.contradicted_by(table):
            raise Undecided(f"The solver's table does not fit: {broken[0]}")
        counts = self.counts @ table
        self.is_open &= (self.low <= counts) & (counts <= self.high)
