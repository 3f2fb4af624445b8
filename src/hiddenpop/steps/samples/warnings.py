"""Warnings that `hiddenpop check` prints and a run publishes. They hold no count and no answer."""

from collections.abc import Iterable

import pandas as pd


def warning_table(warnings: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """`about` names a survey or a target."""
    return pd.DataFrame([*warnings], columns=["about", "text"], dtype="str")
