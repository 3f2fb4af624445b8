"""Warnings that `hiddenpop check` prints and a run publishes. They hold no count and no answer."""

from collections.abc import Iterable, Sequence

import pandas as pd

from hiddenpop.study.rows import MultiplierRow
from hiddenpop.weights.sample import WeightedSample, lone_strata_of

LONE_STRATA = (
    "Some strata have one cluster each, which widens the intervals. Merge each with a similar "
    "stratum."
)


def warning_table(warnings: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """`about` names a survey or a target."""
    return pd.DataFrame([*warnings], columns=["about", "text"], dtype="str")


def sample_warnings(
    name: str,
    respondents: pd.DataFrame,
    counts: Sequence[MultiplierRow],
    sample: WeightedSample | None = None,
) -> list[tuple[str, str]]:
    texts = [LONE_STRATA] if sample and lone_strata_of(sample) else []
    for row in counts:
        answers = respondents.get(f"indicator:{row.indicator}")
        if answers is not None and answers.dtype == "boolean" and row.count < answers.sum():
            texts.append(
                f"The multipliers sheet counts fewer people for '{row.indicator}' than said yes in "
                "the survey. Check the count."
            )
    return [(name, text) for text in texts]
