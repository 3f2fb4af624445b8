"""What the reader must not learn of a study, given the true table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

import numpy as np

from benchmarks.disclosure.cells import WHOLE, Cells, Mask, Vector
from benchmarks.disclosure.knowledge import Fact
from benchmarks.disclosure.questionnaire import BLANK, EVERYONE, Answers, said

FEW, SMALL_GROUP = 4, 25


class Kind(StrEnum):
    COUNT = "1 to 4 people"
    BLANKS = "1 to 4 blanks"
    UNANIMOUS = "a unanimous group"
    PERSON = "one person's answer"
    RULED_OUT = "one person's answer ruled out"


@dataclass(frozen=True)
class Secret:
    kind: Kind
    fact: Fact
    unless: tuple[Fact, ...] = ()
    """The same of larger groups. A reader who knows one has learnt nothing about the small one."""


def secrets(cells: Cells, truth: Vector) -> list[Secret]:
    found: list[Secret] = []
    places = {
        tuple(cells.blocks(place, release)): f"{place} in release {release}"
        for release in reversed(cells.releases)
        for place in cells.study.places
    }
    groups, answers = _groups(cells), _answers(cells)
    for blocks, place in places.items():
        found += _small_counts(cells, truth, np.array(blocks), place, groups, answers)
        found += _unanimous_groups(cells, truth, np.array(blocks), place, groups)
    if cells.study.revised:
        found += _one_person(cells, truth, answers)
    return found


def _traits(cells: Cells) -> dict[str, Mask]:
    """Each value of a trait, which covers those in no group and those between two cuts."""
    traits = cells.study.questionnaire.traits
    return {
        f"{trait} {value}": (cells.strata[trait] == value).to_numpy()
        for trait, values in traits.items()
        for value in values
        if len(values) > 1
    }


def _groups(cells: Cells) -> dict[str, Mask]:
    """The published groups, what they leave over, and every combination of traits."""
    published = {" ".join(key).strip() or "everyone": mask for key, mask in cells.groups.items()}
    names = map(" and ".join, cells.strata.to_numpy().tolist())
    strata = dict(zip(names, np.eye(len(cells.strata), dtype=bool), strict=True))
    distinct = {tuple(mask): name for name, mask in (strata | _traits(cells) | published).items()}
    return {name: np.array(mask) for mask, name in distinct.items()}


def _answers(cells: Cells) -> dict[Answers, str]:
    """Each answer, and each indicator's numerators, their complements and its denominator."""
    named = {}
    for indicator in cells.study.questionnaire.indicators:
        named[indicator.denominator] = f"{indicator.name} answered"
        for category, answers in indicator.categories.items():
            named[indicator.denominator - answers] = f"{indicator.name} not {category}"
        for category, answers in indicator.categories.items():
            named[answers] = f"{indicator.name} {category}"
    return named | {said(*each): " ".join(each).strip() or "people" for each in cells.answers}


def _small_counts(
    cells: Cells,
    truth: Vector,
    blocks: Mask,
    place: str,
    groups: dict[str, Mask],
    answers: dict[Answers, str],
) -> Iterator[Secret]:
    table = truth.reshape(cells.shape)[blocks].sum(axis=0)
    counts = np.array(list(groups.values())) @ table @ np.array([*map(cells.giving, answers)]).T
    for (group, given), count in zip(product(groups, answers), counts.flat, strict=True):
        if 0 < count <= FEW:
            name = f"{place}, {group}: {answers[given]}"
            fact = Fact(cells.count(blocks, groups[group], given), 1, FEW, name)
            yield Secret(Kind.BLANKS if BLANK in name else Kind.COUNT, fact)


def _unanimous_groups(
    cells: Cells, truth: Vector, blocks: Mask, place: str, groups: dict[str, Mask]
) -> Iterator[Secret]:
    """That nobody in a group gave another answer. Those who gave none are not counted."""
    table = truth.reshape(cells.shape)
    wholes = [cells.blocks(*each) for each in product(cells.study.places, cells.releases)]
    around = [
        blocks,
        *(whole for whole in wholes if (whole > blocks).any() and all(whole >= blocks)),
    ]
    for indicator in cells.study.questionnaire.indicators:
        for category, given in indicator.categories.items():
            others = indicator.denominator - given
            agree, differ = (table @ cells.giving(each) for each in (given, others))
            for group, strata in groups.items():
                if blocks @ differ @ strata or not 0 < blocks @ agree @ strata < SMALL_GROUP:
                    continue
                name = f"{place}, {group}: all {indicator.name} {category}"
                fact = Fact(cells.count(blocks, strata, others), 0, 0, name)
                larger = (
                    replace(fact, count=cells.count(whole, wider, others))
                    for whole, wider in product(around, cells.groups.values())
                    if all(wider >= strata)
                    and whole @ agree @ wider >= SMALL_GROUP
                    and not whole @ differ @ wider
                )
                yield Secret(Kind.UNANIMOUS, fact, tuple(larger))


def _one_person(cells: Cells, truth: Vector, answers: dict[Answers, str]) -> Iterator[Secret]:
    """What they said, and what they did not say though others in their survey did."""
    everyone, others = cells.groups[WHOLE], cells.blocks(str(cells.study.revised), 0)
    groups = {" ".join(key): mask for key, mask in cells.groups.items() if key != WHOLE}
    about = {name: (strata, EVERYONE) for name, strata in (groups | _traits(cells)).items()}
    # That someone answered at all is no answer, and is certain where nobody may refuse.
    dull = {EVERYONE, *(each.denominator for each in cells.study.questionnaire.indicators)}
    about |= {name: (everyone, given) for given, name in answers.items() if given not in dull}
    for name, which in about.items():
        count = cells.count(cells.person, *which)
        if count @ truth:
            yield Secret(Kind.PERSON, Fact(count, 1, 1, f"the one person: {name}"))
        elif cells.count(others, *which) @ truth:
            yield Secret(Kind.RULED_OUT, Fact(count, 0, 0, f"the one person: not {name}"))
