"""Which cells of the `indicators` table are withheld.

A cell goes if few people are behind it, or if it holds a small count. So do as many others as it
takes to keep a small count from following by subtraction: from the whole survey, from the other
categories, from the next step of a cascade, or from a pool of surveys. Nor may it follow that a
few people all gave one answer.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.study.settings import DisclosureSettings

CELL = ["survey", "indicator", "category", "by", "group"]
Group = tuple[str, str]
EVERYONE: Group = ("", "")


def is_small(count: Any, limits: DisclosureSettings) -> Any:
    return (count > 0) & (count < limits.smallest_count)


@dataclass
class _Question:
    """One indicator in one survey: its head counts, and what has been withheld."""

    among: str = ""
    people: dict[Group, float] = field(default_factory=dict)
    answers: dict[str, dict[Group, float]] = field(default_factory=dict)
    """For each category, its numerators. A yes-or-no question or a mean has the category ''."""
    hidden_categories: set[str] = field(default_factory=set)
    hidden_groups: set[Group] = field(default_factory=set)

    def counts(self, group: Group, categories: list[str]) -> np.ndarray:
        """What publishing these categories tells: their counts, and that of everyone else."""
        shown = [self.answers.get(category, {}).get(group, 0) for category in categories]
        return np.array([*shown, self.people.get(group, 0) - sum(shown)])

    def is_hidden(self, category: str, group: Group) -> bool:
        return category in self.hidden_categories or group in self.hidden_groups


def withheld_cells(
    indicators: pd.DataFrame, pools: pd.DataFrame | None, limits: DisclosureSettings
) -> set[tuple[str, ...]]:
    """The values of `CELL`, with '' for a blank, of each cell that may not be published."""
    questions = _questions(indicators)
    members = {} if pools is None else pools.groupby("pool")["survey"].agg(list).to_dict()
    decided = set()

    def decide(survey: str, indicator: str) -> _Question:
        question = questions.get((survey, indicator), _Question())
        if (survey, indicator) not in decided:
            decided.add((survey, indicator))
            parent = decide(survey, question.among) if question.among else None
            parts = [decide(member, indicator) for member in members.get(survey, [])]
            _suppress(question, parent, parts, limits)
        return question

    return {
        (*name, category, *group)
        for name, question in questions.items()
        for category in decide(*name).answers
        for group in question.people
        if question.is_hidden(category, group)
    }


def _questions(indicators: pd.DataFrame) -> dict[tuple[str, str], _Question]:
    questions: dict[tuple[str, str], _Question] = defaultdict(_Question)
    rows = indicators[indicators["statistic"] != "quantile"]
    names = rows.reindex(columns=[*CELL, "among"]).astype("str").fillna("").to_numpy().tolist()
    counts = zip(rows["n"].fillna(0).tolist(), _numerators(rows).tolist(), strict=True)
    for (survey, indicator, category, by, group, among), (n, yes) in zip(
        names, counts, strict=True
    ):
        question = questions[survey, indicator]
        question.among = among
        question.people[by, group] = n
        question.answers.setdefault(category, {})[by, group] = yes
    _find_undeclared_cascades(questions)
    return dict(questions)


def _numerators(rows: pd.DataFrame) -> pd.Series:
    """Where most people give one number, its mean tells of those `apart` as a share would."""
    if "apart" not in rows:
        return rows["numerator"].fillna(0)
    is_mostly_one = rows["by"].isna() & (rows["apart"] <= rows["n"] / 2)
    telling = is_mostly_one.groupby([rows["survey"], rows["indicator"]]).transform("any")
    return rows["numerator"].fillna(rows["apart"].where(telling, 0)).fillna(0)


def _find_undeclared_cascades(questions: Mapping[tuple[str, str], _Question]) -> None:
    """A question that only the positives were asked is a step of a cascade, `among` or not."""
    positives = {
        (survey, yes): indicator
        for (survey, indicator), question in questions.items()
        if 0 < (yes := question.answers.get("", {}).get(EVERYONE, 0)) < question.people[EVERYONE]
    }
    for (survey, _), question in questions.items():
        question.among = question.among or positives.get((survey, question.people[EVERYONE]), "")


def _suppress(
    question: _Question,
    parent: _Question | None,
    parts: list[_Question],
    limits: DisclosureSettings,
) -> None:
    def any_small(counts: Any) -> bool:
        return bool(np.any(is_small(counts, limits)))

    def exposes_a_part(category: str, group: Group) -> bool:
        """A pool less its published surveys is the sum of its withheld ones."""
        hidden = (part for part in parts if part.is_hidden(category, group))
        return any_small(sum(part.counts(group, [category]) for part in hidden))

    # Rare categories are lumped together, and the lump grows until it is no longer small.
    shown = sorted(question.answers, key=lambda category: question.answers[category][EVERYONE])
    shown = [category for category in shown if not exposes_a_part(category, EVERYONE)]
    # A category that nobody here chose has its name from somebody who was left out.
    shown = [c for c in shown if not c or question.answers[c][EVERYONE]]
    while shown and any_small(question.counts(EVERYONE, shown)):
        shown.pop(0)
    question.hidden_categories = set(question.answers) - set(shown)

    hidden = question.hidden_groups
    for group, people in question.people.items():
        if (
            0 < people < limits.withhold_below
            or any_small(question.counts(group, shown))
            # This step's denominator is the numerator of the step before.
            or (parent and parent.is_hidden("", group))
            or any(exposes_a_part(category, group) for category in shown)
        ):
            hidden.add(group)
    if EVERYONE in hidden or not shown:
        hidden.update(question.people)

    whole = question.counts(EVERYONE, shown)

    def left_over(groups: list[Group]) -> np.ndarray:
        """What these groups leave of the whole includes people who are in no group."""
        return np.asarray(whole - sum(question.counts(group, shown) for group in groups))

    def tells(counts: np.ndarray) -> bool:
        is_unanimous = np.count_nonzero(counts) == 1 < np.count_nonzero(whole)
        return any_small(counts) or bool(is_unanimous and counts.sum() < limits.withhold_below)

    for by in {by for by, _ in question.people} - {""}:
        least = max(limits.withhold_below, 1)
        groups = [g for g, n in question.people.items() if g[0] == by and n >= least]
        groups.sort(key=question.people.__getitem__)
        # If questions hid different groups, together they would give the size of every large one.
        if groups and any_small(left_over(groups).sum()):
            hidden.add(groups[0])
        groups = [g for g in groups if g not in hidden]
        while groups and tells(left_over(groups)):
            hidden.add(groups.pop(0))
