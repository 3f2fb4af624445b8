"""What a ranking of designs means, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.plan.ranking import rank_designs
from hiddenpop.plan.value import Expected
from hiddenpop.study.plan import Costs
from hiddenpop.study.targets import TARGET
from hiddenpop.tables.frames import starting_with

LITTLE = 0.05
"""In nats: the spread narrows by under 5%."""


def plan_tables(
    starts: pd.DataFrame,
    values: pd.DataFrame,
    *,
    costs: Costs | None = None,
    budget: float | None = None,
    goal: float | None = None,
) -> dict[str, pd.DataFrame]:
    """`plan_designs`, ranked, and `plan_advice`, with a row a sentence, for any number of targets.

    `goal` is the wanted ratio of the interval's upper end to its lower.
    """
    ranked = rank_designs(values, costs=costs, budget=budget)
    starts = starting_with(starts, TARGET)
    advice = [
        {**start[TARGET], "kind": kind, "sentence": sentence}
        for position, start in starts.iterrows()
        for designs in [ranked.merge(starts.loc[[position], TARGET])]
        for kind, sentences in {
            "choice": _choice(designs, budget),
            "sspse": _sspse(start, designs),
            "goal": _goal(start, designs, goal) if goal else (),
        }.items()
        for sentence in sentences
    ]
    return {"plan_designs": ranked.drop(columns="by_scenario"), "plan_advice": pd.DataFrame(advice)}


def _named(row: Any) -> str:
    return f"“{row.design}”" + ("" if pd.isna(row.cost) else f" (cost {row.cost:,.0f})")


def _choice(designs: pd.DataFrame, budget: float | None) -> Iterator[str]:
    possible = designs.dropna(subset="information")
    if possible.empty:
        yield f"None of these designs can be assessed. {designs['note'].iloc[0]}"
        return
    if budget and possible["cost"].isna().all():
        yield "None of these designs has a cost to hold against the budget. Add to `plan.costs`."
        return
    if not possible["affordable"].any():
        cheapest = possible.loc[possible["cost"].idxmin()]
        yield f"A budget of {budget:,.0f} buys none of these. The cheapest is {_named(cheapest)}."
        return
    affordable = list(possible[possible["affordable"]].itertuples())
    best, within = affordable[0], " within the budget" if budget else ""
    if best.information < LITTLE:
        yield f"No design{within} would add much to what is known. The best is {_named(best)}."
        return
    yield (
        f"The design{within} that would teach the most is {_named(best)}. Expect the interval's "
        f"upper end to be about {best.ratio:.1f} times its lower end afterwards."
    )
    gaps = [Expected(np.subtract(best.by_scenario, each.by_scenario)) for each in affordable]
    close = [each for each, gap in zip(affordable, gaps, strict=True) if gap.mean < 2 * gap.error]
    if rivals := [each for each in close if each is not best]:
        rival = min(rivals, key=lambda each: np.nan_to_num(each.cost, nan=np.inf))
        yield f"The simulation cannot tell it from {_named(rival)}, so choose on practical grounds."
    if not best.chosen:
        share = [_named(each) for each in affordable if each.chosen] or ["no study"]
        yield f"To make the most of the whole budget, choose {share[0]} here."


def _sspse(start: pd.Series, designs: pd.DataFrame) -> Iterator[str]:
    idle = designs[designs["sspse_idle"] >= 0.5]
    if idle.empty:
        return
    sizes = sorted({idle["respondents"].min(), idle["respondents"].max()})
    shares = [n / start["estimate"] for n in sizes]
    reached = dict.fromkeys(f"{100 * s:.1g}%" if s < 0.01 else f"{s:.0%}" for s in shares)
    yield (
        f"A survey of {' to '.join(f'{n:,}' for n in sizes)} would reach about "
        f"{' to '.join(reached)} of this population. SS-PSE learns only as a survey starts to run "
        "out of people, so here it will most likely just hand back your prior: the experts' guess. "
        "To learn the size, hand out objects before the survey, ask about a service, or use "
        "capture rounds."
    )


def _goal(start: pd.Series, designs: pd.DataFrame, goal: float) -> Iterator[str]:
    possible = designs.dropna(subset="ratio")
    wanted = f"an upper end at most {goal:g} times the lower"
    if start["upper"] <= goal * start["lower"]:
        yield f"Today's interval already meets the goal of {wanted}."
    elif len(enough := possible[possible["ratio"] <= goal]):
        first = enough.sort_values(["cost", "ratio"], ascending=[True, False]).iloc[0]
        over = "" if first.affordable or pd.isna(first.cost) else ", which is over the budget"
        yield f"The goal of {wanted} should be met by {_named(first)}{over}."
    elif len(possible):
        best = possible.loc[possible["ratio"].idxmin()]
        yield (
            f"No design here reaches the goal of {wanted}. The best that can be reached is "
            f"{best.ratio:.1f} times, with {_named(best)}."
        )
        # A design that counts much of the population can beat the floor, which would then mislead.
        if round(best.ratio, 1) < round(start["best_ratio"], 1):
            return
        count = int(start["best_methods"])
        methods = f"{count} estimates" if count > 1 else "an estimate"
        yield (
            f"Larger samples will not get there, short of a census: even {methods} with no "
            f"sampling error would leave {start['best_ratio']:.1f} times, because any method may "
            "be biased. Add a different method."
            if start["best_ratio"] > goal
            else "Try larger samples, or more methods in one design."
        )
