"""Simulated studies, made to be hard on a gate. Everything follows from the seed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.disclosure.cells import Cells, Vector
from benchmarks.disclosure.questionnaire import (
    BLANK,
    EVERYONE,
    Answers,
    Grouping,
    Indicator,
    Question,
    Questionnaire,
    Study,
    said,
)

CASCADE = ("knows", "treated", "suppressed", "treated_of_positive", "suppressed_of_positive")
FEWEST, MOST = 30, 600
YES_NO = ("yes", "no")


@dataclass(frozen=True)
class Case:
    study: Study
    releases: tuple[Mapping[str, pd.DataFrame], ...]
    """Each survey's people, with their traits, answers and weights. Of two, the smaller first."""
    removed: bool
    """Whether the larger release is the earlier."""
    populations: Mapping[str, Vector]
    """For each survey, the share of its population in each stratum with each answer."""


def generate(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    surveys = ("north", "south") if rng.random() < 0.25 else ("north",)
    study = Study(
        _questionnaire(rng),
        surveys,
        pool="both" if len(surveys) > 1 else None,
        equal_weights=rng.random() < 0.65,
        revised="north" if rng.random() < 0.4 else None,
    )
    cells, people, populations = Cells(study), {}, {}
    for survey in surveys:
        n = round(FEWEST * (MOST / FEWEST) ** rng.random())
        people[survey], populations[survey] = _survey(cells, n, rng)
    if not study.revised:
        return Case(study, (people,), False, populations)
    larger = people[study.revised]
    # The heaviest respondent moves the shares most.
    is_heaviest = not study.equal_weights and rng.random() < 0.3
    person = larger["weight"].idxmax() if is_heaviest else rng.integers(len(larger))
    smaller = people | {study.revised: larger.drop(index=person).reset_index(drop=True)}
    return Case(study, (smaller, people), rng.random() < 0.5, populations)


def _questionnaire(rng: np.random.Generator) -> Questionnaire:
    questions: list[Question] = []
    indicators: list[Indicator] = []
    refusable = rng.choice([0, 0.4, 0.9])

    def with_blank(*answers: str) -> tuple[str, ...]:
        return (*answers, BLANK) if rng.random() < refusable else answers

    def ask(name: str, answers: tuple[str, ...] = YES_NO, asked_if: Answers = EVERYONE) -> None:
        questions.append(Question(name, with_blank(*answers), asked_if))

    def share(name: str, yes: Answers, no: Answers, among: str | None = None) -> None:
        indicators.append(Indicator(name, {"yes": yes, "no": no}, among))

    def yes_no(name: str, asked_if: Answers = EVERYONE, among: str | None = None) -> None:
        ask(name, YES_NO, asked_if)
        share(name, said(name, "yes"), said(name, "no"), among)

    def categorical(name: str, question: str, answers: tuple[str, ...]) -> None:
        indicators.append(Indicator(name, {answer: said(question, answer) for answer in answers}))

    results = ("positive", "negative", "indeterminate")[: rng.integers(2, 4)]
    positive, negative = said("test", "positive"), said("test", "negative")
    ask("test", results)
    share("hiv", positive, negative)
    if "indeterminate" in results and rng.random() < 0.5:
        categorical("result", "test", results)

    is_declared = rng.random() < 0.75
    before, asked_if = "hiv", positive
    for step in CASCADE[:3]:
        yes_no(step, asked_if, before if is_declared else None)
        before, asked_if = step, said(step, "yes")
    if rng.random() < 0.5:
        among = "hiv" if is_declared else None
        untreated = said("knows", "no") | said("treated", "no")
        ask("controls", YES_NO, untreated)
        share("treated_of_positive", said("treated", "yes"), untreated, among)
        yes, no = (said("suppressed", each) | said("controls", each) for each in YES_NO)
        share("suppressed_of_positive", yes, no, among)

    if rng.random() < 0.6:
        if is_declared := rng.random() < 0.5:
            share("hiv_negative", negative, positive)
        yes_no("prep", negative, "hiv_negative" if is_declared else None)
    if rng.random() < 0.4:
        yes_no("injects")
        yes_no("shares_needles", said("injects", "yes"), "injects" if rng.random() < 0.5 else None)
    if rng.random() < 0.5:
        venues = ("street", "bar", "online", "hotel", "prison")[: rng.integers(3, 6)]
        ask("venue", venues)
        categorical("venue", "venue", venues)

    genders = ("man", "woman", "transgender")[: rng.choice([2, 3, 3])]
    traits = {"gender": with_blank(*genders)}
    groupings = [Grouping("gender", "gender", {gender: (gender,) for gender in genders})]
    if (cuts := rng.choice(3, p=[0.25, 0.4, 0.35])) == 1:
        traits["age"] = with_blank("younger", "older")
        groupings.append(Grouping("age_25", "age", {"under": ("younger",), "over": ("older",)}))
    elif cuts == 2:
        traits["age"] = with_blank("younger", "older", "just 24")
        groupings += [
            Grouping("age_24", "age", {"under": ("younger",), "over": ("just 24", "older")}),
            Grouping("age_25", "age", {"under": ("younger", "just 24"), "over": ("older",)}),
        ]
    return Questionnaire(traits, tuple(groupings), tuple(questions), tuple(indicators))


def _survey(cells: Cells, n: int, rng: np.random.Generator) -> tuple[pd.DataFrame, Vector]:
    """`n` people, and the population that they were drawn from."""
    form, strata = cells.study.questionnaire, cells.strata
    population = np.zeros(cells.shape[1:])
    population[:, 0] = 1
    for trait, values in form.traits.items():
        population[:, 0] *= _chances(values, n, rng)[pd.Index(values).get_indexer(strata[trait])]
    stratum = rng.choice(len(strata), n, p=population[:, 0])
    people = {trait: strata[trait].to_numpy()[stratum] for trait in form.traits}
    gave = np.zeros((n, len(cells.answers)), bool)
    gave[:, 0] = True

    is_good_programme = rng.random() < 0.4
    gender = pd.Index(form.traits["gender"]).get_indexer(strata["gender"])
    rarest = np.bincount(gender, population[:, 0])[:3].argmin()
    for question in form.questions:
        usual = _chances(question.answers, n, rng)
        if question.name in CASCADE:
            missed = rng.uniform(0, 0.06) if is_good_programme else rng.uniform(0.05, 0.5)
            usual[:2] = usual[:2].sum() * np.array([1 - missed, missed])
        by_gender = usual * rng.lognormal(0, 0.4, (gender.max() + 1, len(usual)))
        if rng.random() < 0.25:
            by_gender[rarest] = np.arange(len(usual)) == rng.integers(2)
        chances = (by_gender / by_gender.sum(axis=1, keepdims=True))[gender]

        asked_if = cells.giving(question.asked_if)
        columns = cells.giving(said(question.name, *question.answers))
        population[:, columns] = population[:, asked_if].sum(axis=1, keepdims=True) * chances
        is_asked, drawn = gave[:, asked_if].any(axis=1), rng.multinomial(1, chances[stratum])
        gave[:, columns] = drawn * np.reshape(is_asked, (n, 1))
        answers = np.array(question.answers)[drawn.argmax(axis=1)]
        people[question.name] = np.where(is_asked, answers, "")

    degree = np.ceil(rng.lognormal(2, 0.9, n))
    weight = 1.0 if cells.study.equal_weights else 1 / degree
    return pd.DataFrame(people).assign(weight=weight), population


def _chances(answers: tuple[str, ...], n: int, rng: np.random.Generator) -> Vector:
    """Two common answers. Any other is expected of a few people, or else of up to 30."""
    expected = [
        rng.uniform(0.3, 4) if answer == BLANK or rng.random() < 0.5 else rng.uniform(4, 30)
        for answer in answers[2:]
    ]
    rare = np.minimum(np.array(expected) / n, 0.2)
    return np.concatenate([(1 - rare.sum()) * rng.dirichlet([2, 2]), rare])
