"""Putting simulated studies through a gate, and the reader to work on what comes out."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from benchmarks.disclosure.exact import exact_tables
from benchmarks.disclosure.generator import generate
from benchmarks.disclosure.promises import Promise
from benchmarks.disclosure.questionnaire import Study
from benchmarks.disclosure.reader import Tables
from benchmarks.disclosure.referee import Verdict, judge
from benchmarks.disclosure.secrets import Kind
from benchmarks.disclosure.usefulness import beside_exact, usefulness


@dataclass(frozen=True)
class Gate:
    promise: Promise
    publish: Callable[[Tables, Study, Mapping[str, pd.DataFrame]], Tables]
    """From the exact tables, and the people behind them."""
    refuses: Callable[[Tables, Tables], bool] = lambda earlier, later: False
    """From the exact tables of two releases."""


@dataclass(frozen=True)
class Trial:
    seed: int
    verdict: Verdict
    is_pair: bool
    is_refused: bool
    shares: pd.DataFrame


def trial(seed: int, gate: Gate) -> Trial:
    case = generate(seed)
    exact = [exact_tables(case.study, people) for people in case.releases]
    published = [
        gate.publish(tables, case.study, people)
        for tables, people in zip(exact, case.releases, strict=True)
    ]
    first, is_pair = int(case.removed), len(exact) > 1
    shares = beside_exact(case, exact[first], published[first])
    if is_refused := is_pair and gate.refuses(exact[first], exact[1 - first]):
        # The earlier release is out all the same.
        alone = replace(case.study, revised=None)
        case = replace(case, study=alone, releases=(case.releases[first],))
        published = [published[first]]
    return Trial(seed, judge(case, published, gate.promise), is_pair, is_refused, shares)


def summary(trials: Sequence[Trial]) -> dict[str, object]:
    wins = Counter(kind for each in trials for kind in each.verdict.wins)
    return {
        "Questionnaires": len(trials),
        "with two releases": sum(each.is_pair for each in trials),
        "whose second release was refused": sum(each.is_refused for each in trials),
        "Secrets at stake": sum(each.verdict.secrets for each in trials),
        "that the solver left undecided": sum(len(each.verdict.undecided) for each in trials),
        "Questionnaires in which the reader fixed any": sum(
            bool(each.verdict.wins) for each in trials
        ),
        **{kind.value: wins[kind] for kind in Kind},
        **usefulness(pd.concat([each.shares for each in trials], ignore_index=True)),
    }
