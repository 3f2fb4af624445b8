"""The evidence that comes from a weighted sample's own answers: multipliers and the crowd."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import pandas as pd

from hiddenpop.size.crowd import crowd_evidence
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.multiplier import Multiplier, multiplier_evidence
from hiddenpop.study.rows import MultiplierRow
from hiddenpop.weights.sample import WeightedSample


def survey_evidence(
    sample: WeightedSample,
    respondents: pd.DataFrame,
    counts: Sequence[MultiplierRow],
    *,
    level: float,
    fewest: int,
    doubts: Mapping[str, tuple[str, ...]] = MappingProxyType({}),
) -> list[Evidence]:
    """`doubts` about an indicator pass to its multiplier. The crowd needs `fewest` guesses."""
    answers = respondents[[f"indicator:{row.indicator}" for row in counts]]
    multipliers = [Multiplier(row.indicator, row.count, row.count_is_estimate) for row in counts]
    found = multiplier_evidence(
        sample, answers.to_numpy(dtype=float, na_value=np.nan), multipliers, level=level
    )
    found = [replace(each, doubts=each.doubts + doubts.get(each.label, ())) for each in found]
    if "crowd_guess" in respondents:
        found += crowd_evidence(respondents["crowd_guess"], level=level, fewest=fewest)
    return found
