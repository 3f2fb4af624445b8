"""The reader's unknowns: how many people of each survey and stratum gave each answer.

No published row crosses two questions except through a skip. So any table of these cells that
respects the skips belongs to some set of people, and the full cross-table would add nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchmarks.disclosure.questionnaire import EVERYONE, Answers, Study

Vector = NDArray[np.float64]
"""A table of all the cells, or the coefficients by which they add up to a count."""
Mask = NDArray[np.bool_]
WHOLE = ("", "")


class Cells:
    """A block for each survey's people, and a last one for the person in only one release.

    A stratum is one combination of traits. Release 0 lacks that person and release 1 has them.
    """

    def __init__(self, study: Study) -> None:
        self.study, form = study, study.questionnaire
        self.strata = pd.DataFrame(product(*form.traits.values()), columns=list(form.traits))
        self.answers = [*EVERYONE, *((q.name, a) for q in form.questions for a in q.answers)]
        self.releases = range(2 if study.revised else 1)
        self.shape = (len(study.surveys) + bool(study.revised), len(self.strata), len(self.answers))
        self.groups: dict[tuple[str, str], Mask] = {WHOLE: np.ones(len(self.strata), bool)} | {
            (by.name, group): self.strata[by.trait].isin(values).to_numpy()
            for by in form.groupings
            for group, values in by.groups.items()
        }
        self.person: Mask = np.arange(self.shape[0]) == len(study.surveys)

    def blocks(self, place: str, release: int) -> Mask:
        surveys = self.study.places[place]
        has_person = release == 1 and self.study.revised in surveys
        own = [survey in surveys for survey in self.study.surveys]
        return np.array([*own, has_person][: self.shape[0]])

    def giving(self, answers: Answers) -> Mask:
        return np.array([answer in answers for answer in self.answers])

    def count(self, blocks: Mask, strata: Mask, answers: Answers) -> Vector:
        counted = blocks[:, None, None] & strata[:, None] & self.giving(answers)
        return counted.ravel().astype(float)

    def skips(self) -> Iterator[Vector]:
        """Sums that are 0: those who were asked a question, less those who answered or refused."""
        blocks, strata = (np.eye(size, dtype=bool) for size in self.shape[:2])
        for question in self.study.questionnaire.questions:
            given = frozenset(answer for answer in self.answers if answer[0] == question.name)
            for where in product(blocks, strata):
                yield self.count(*where, question.asked_if) - self.count(*where, given)

    def tally(self, releases: Sequence[Mapping[str, pd.DataFrame]]) -> Vector:
        """The true table, from each release's people by survey."""
        blocks = [self._tally(releases[0][survey]) for survey in self.study.surveys]
        if revised := self.study.revised:
            blocks.append(self._tally(releases[1][revised]) - self._tally(releases[0][revised]))
        return np.ravel(blocks)

    def _tally(self, people: pd.DataFrame) -> Vector:
        traits = pd.MultiIndex.from_frame(people[list(self.strata)])
        stratum = pd.MultiIndex.from_frame(self.strata).get_indexer(traits)
        gave = [np.ones(len(people)), *(people[q].to_numpy() == a for q, a in self.answers[1:])]
        return np.eye(len(self.strata))[stratum].T @ np.array(gave).T
