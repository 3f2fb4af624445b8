"""Categorical answers along the recruitment tree, stacked so that many are handled at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.indicators.answers import Answers
from hiddenpop.indicators.means import ratio

# Past this share, as in a cascade, people without an answer carry recruitment as a group of their
# own. Dropping their ties would favour the categories that mix least with them.
MANY_UNANSWERED = 0.1
CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Traits:
    """A stack of questions or replicates (rows) for the same n people (columns)."""

    codes: IntArray
    """Each person's group, or -1 to leave them out."""
    count: int
    """The number of groups."""
    degree_codes: IntArray
    """Each person's position in `degrees`."""
    degrees: FloatArray
    """The distinct degrees."""
    recruiter: IntArray
    order: IntArray
    """The rank of each person's enrolment; ties are equal."""

    @cached_property
    def sources(self) -> IntArray:
        """The group of each person's recruiter, or -1 unless both have one."""
        linked = (self.recruiter >= 0) & (self.codes >= 0)
        return np.where(linked, self.codes[:, self.recruiter], -1)

    @cached_property
    def transitions(self) -> FloatArray:
        """Recruitments, by row, recruiter's group and recruit's group."""
        return self._tabulate(self.sources, self.codes, self.count)

    @cached_property
    def degree_counts(self) -> FloatArray:
        """People, by row, group and distinct degree."""
        return self._tabulate(self.codes, self.degree_codes, len(self.degrees))

    def _tabulate(self, groups: IntArray, other: IntArray, width: int) -> FloatArray:
        shape = (len(groups), self.count + 1, width)
        row_starts = np.arange(len(groups))[:, None] * shape[1]
        cells = (row_starts + groups + 1) * width + np.maximum(other, 0)
        counts = np.bincount(cells.ravel(), minlength=np.prod(shape))
        return counts.reshape(shape)[:, 1:].astype(float)


@dataclass(frozen=True)
class Stack:
    """Questions with the same number of groups, and where their shares belong in `Answers`."""

    traits: Traits
    columns: IntArray
    """By question and group: the column of answers, or -1 for a group that has none."""
    answered: FloatArray
    """By question and group: 0 for the group of people without an answer, else 1."""

    def shares(self, sizes: FloatArray) -> FloatArray:
        """Shares of those who answered, from sizes by (replicate,) question and group."""
        return ratio(sizes, np.sum(sizes * self.answered, axis=-1, keepdims=True))


def stack_answers(
    answers: Answers, recruiter: IntArray, degrees: FloatArray, order: IntArray
) -> Iterator[Stack]:
    """The questions with shares. Groups are numbered as they first occur, whatever their names."""
    by_count: dict[int, list[tuple[IntArray, IntArray, FloatArray]]] = {}
    no, blank = -1, -2
    for columns in answers.columns.values():
        values = answers.values[:, columns]
        unanswered = np.isnan(values[:, 0])
        if not answers.is_share[columns[0]] or unanswered.all():
            continue
        chosen = np.where(values.max(axis=1) == 1, columns[values.argmax(axis=1)], no)
        chosen[unanswered] = blank
        kept = ~unanswered | (unanswered.mean() > MANY_UNANSWERED)
        codes = np.full(len(chosen), -1)
        codes[kept], groups = pd.factorize(chosen[kept])
        question = (codes, np.maximum(groups, -1), 1.0 * (groups != blank))
        by_count.setdefault(len(groups), []).append(question)

    distinct, degree_codes = np.unique(degrees, return_inverse=True)
    for count, questions in by_count.items():
        step = max(CELLS_AT_ONCE // (count * len(degrees)), 1)
        for start in range(0, len(questions), step):
            codes, places, answered = map(np.array, zip(*questions[start:][:step], strict=True))
            each = np.broadcast_to(degree_codes, codes.shape)
            yield Stack(Traits(codes, count, each, distinct, recruiter, order), places, answered)
