"""Doubts about a sample, as the working tables that carry them to later jobs."""

from collections.abc import Mapping, Sequence

import pandas as pd

Doubts = dict[str, tuple[str, ...]]


def doubt_table(doubts: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """`about` names an indicator or a survey."""
    rows = [(about, doubt) for about, own in doubts.items() for doubt in own]
    return pd.DataFrame(rows, columns=["about", "doubt"], dtype="str")


def read_doubts(table: pd.DataFrame) -> Doubts:
    doubts: Doubts = {}
    for about, doubt in table.itertuples(index=False):
        doubts[about] = (*doubts.get(about, ()), doubt)
    return doubts
