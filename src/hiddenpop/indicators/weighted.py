"""The result tables of a weighted sample of any design."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from hiddenpop.indicators.association import association_table
from hiddenpop.indicators.comparisons import compare_groups
from hiddenpop.indicators.rows import with_status
from hiddenpop.indicators.table import indicator_table
from hiddenpop.notes import Notes, encode, text_of
from hiddenpop.notes.tables import note_cells
from hiddenpop.weights.sample import (
    WeightedSample,
    effective_size,
)

# Past this many groups there are more pairs than anyone would read, and some differ by chance.
MOST_GROUPS_COMPARED = 12


def sample_tables(
    sample: WeightedSample,
    respondents: pd.DataFrame,
    *,
    estimator: str = "design",
    level: float = 0.95,
    quantiles: Mapping[str, Sequence[float]] = {},
    doubts: Mapping[str, Sequence[str]] = {},
) -> dict[str, pd.DataFrame]:
    """`indicators`, `comparisons` and `associations`. `doubts` are notes about indicators."""
    if respondents.filter(regex="^indicator:").empty:
        return {}
    groups = respondents.filter(regex="^group:")
    many = [key for key in groups if groups[key].nunique() > MOST_GROUPS_COMPARED]
    tables = {
        "indicators": indicator_table(
            sample, respondents, estimator=estimator, level=level, quantiles=quantiles
        ),
        "comparisons": compare_groups(sample, respondents.drop(columns=many), level=level),
        "associations": association_table(sample, respondents),
    }
    return {name: with_status(table, doubts) for name, table in tables.items() if len(table)}


def describe_sample(sample: WeightedSample, doubts: Notes = ()) -> pd.DataFrame:
    """One row on the design and its weights. `lone_strata` may name small places."""
    n, clusters = len(sample.weights), np.nan
    if found := sample.clusters:
        clusters = len(np.unique(found[0]))
    row = {
        "n": n,
        "effective_n": effective_size(sample.weights),
        "clusters": float(clusters if clusters < n else np.nan),
        "degrees_of_freedom": float(np.nan_to_num(sample.degrees_of_freedom, posinf=np.nan)),
        **note_cells(sample.notes),
        "lone_strata": ", ".join(sample.lone_strata),
        "doubt": text_of(doubts),
        "doubts": encode(doubts),
    }
    return pd.DataFrame([row])
