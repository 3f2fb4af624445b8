"""What anyone may know of a study: its questions, skips, indicators and surveys."""

from collections.abc import Mapping
from dataclasses import dataclass

Answers = frozenset[tuple[str, str]]
"""Pairs of a question and an answer, no two of which one person can give."""
BLANK = "refused"
EVERYONE: Answers = frozenset({("", "")})


def said(question: str, *answers: str) -> Answers:
    return frozenset((question, answer) for answer in answers)


@dataclass(frozen=True)
class Question:
    name: str
    answers: tuple[str, ...]
    """With `BLANK`, if the question can go unanswered."""
    asked_if: Answers = EVERYONE


@dataclass(frozen=True)
class Indicator:
    name: str
    categories: Mapping[str, Answers]
    """'yes' and 'no', or else the categories that get a row each."""
    among: str | None = None
    """The skip as the study declares it. The reader knows the skip either way."""

    @property
    def is_yes_no(self) -> bool:
        return set(self.categories) == {"yes", "no"}

    @property
    def numerators(self) -> Mapping[str, Answers]:
        """By the `category` of a published row."""
        return {"": self.categories["yes"]} if self.is_yes_no else self.categories

    @property
    def denominator(self) -> Answers:
        return frozenset().union(*self.categories.values())


@dataclass(frozen=True)
class Grouping:
    name: str
    trait: str
    groups: Mapping[str, tuple[str, ...]]
    """Each group's values of the trait."""


@dataclass(frozen=True)
class Questionnaire:
    traits: Mapping[str, tuple[str, ...]]
    """What the groupings are made from, such as gender, with the values that each can take."""
    groupings: tuple[Grouping, ...]
    questions: tuple[Question, ...]
    """Each comes after those that its skip depends on."""
    indicators: tuple[Indicator, ...]


@dataclass(frozen=True)
class Study:
    questionnaire: Questionnaire
    surveys: tuple[str, ...]
    pool: str | None = None
    """The name of all the surveys together, if they are published so too."""
    equal_weights: bool = True
    revised: str | None = None
    """Of a pair of releases, the survey that has one more person in one of them."""

    @property
    def places(self) -> dict[str, tuple[str, ...]]:
        """The surveys behind each value of the published column `survey`."""
        pooled = {self.pool: self.surveys} if self.pool else {}
        return {survey: (survey,) for survey in self.surveys} | pooled
