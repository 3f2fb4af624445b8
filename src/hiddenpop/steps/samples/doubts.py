"""Doubts about a sample, as the working tables that carry them to later jobs."""

import pandas as pd

from hiddenpop.notes import Notes, decode, encode

Doubts = dict[str, Notes]
"""By indicator, or by survey."""


def doubt_table(doubts: Doubts) -> pd.DataFrame:
    rows = [(about, encode(notes)) for about, notes in doubts.items() if notes]
    return pd.DataFrame(rows, columns=["about", "notes"], dtype="str")


def read_doubts(table: pd.DataFrame) -> Doubts:
    return {about: decode(cell) for about, cell in table.itertuples(index=False)}
