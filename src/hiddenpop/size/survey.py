"""The multipliers that come from a weighted sample's own answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import pandas as pd

from hiddenpop.notes import Notes
from hiddenpop.notes.multiplier import MultiplierNote
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.multiplier import Multiplier, multiplier_evidence
from hiddenpop.study.layouts import MANY_UNANSWERED
from hiddenpop.study.rows import MultiplierRow
from hiddenpop.weights.sample import WeightedSample

MANY_UNKNOWN = MultiplierNote.MANY_UNKNOWN()


def survey_evidence(
    sample: WeightedSample,
    respondents: pd.DataFrame,
    counts: Sequence[MultiplierRow],
    *,
    level: float,
    doubts: Mapping[str, Notes] = MappingProxyType({}),
) -> list[Evidence]:
    """`doubts` about an indicator pass to its multiplier."""
    answers = respondents[[_of_everyone(respondents, row.indicator) for row in counts]]
    multipliers = [Multiplier(row.indicator, row.count, row.count_is_estimate) for row in counts]
    found = multiplier_evidence(
        sample, answers.to_numpy(dtype=float, na_value=np.nan), multipliers, level=level
    )
    return [
        replace(each, doubts=each.doubts + _gaps(respondents, each) + doubts.get(each.label, ()))
        for each in found
    ]


def _of_everyone(respondents: pd.DataFrame, indicator: str) -> str:
    """A multiplier's share is of the whole population, though its indicator may be of a part."""
    key = f"everyone:{indicator}"
    return key if key in respondents else f"indicator:{indicator}"


def _gaps(respondents: pd.DataFrame, evidence: Evidence) -> Notes:
    unknown = respondents[_of_everyone(respondents, evidence.label)].isna().sum()
    answered = respondents[f"indicator:{evidence.label}"].count()
    is_many = evidence.likelihood and unknown > MANY_UNANSWERED * (unknown + answered)
    return (MANY_UNKNOWN,) if is_many else ()
