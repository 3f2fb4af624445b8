"""Warnings that `hiddenpop check` prints and a run publishes. They hold no count and no answer."""

from collections.abc import Iterable

import pandas as pd

from hiddenpop.notes import Note, encode


def warning_table(warnings: Iterable[tuple[str, Note]]) -> pd.DataFrame:
    """`about` names a survey or a target."""
    rows = [(about, str(note), encode([note])) for about, note in warnings]
    return pd.DataFrame(rows, columns=["about", "text", "notes"], dtype="str")
