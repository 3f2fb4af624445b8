"""What was noticed in the data, as far as it says nothing of anyone's answers."""

import pandas as pd

from hiddenpop.disclosure.rules import Gate
from hiddenpop.ingest.findings import DESCRIPTIONS

TELLING = ("unanswered", "only_yes_or_blank", "yes_outside_among")
"""That such a finding was made at all tells that someone refused, or that nobody said no."""


def findings(table: pd.DataFrame, _: Gate) -> pd.DataFrame:
    return table[~table["kind"].isin(TELLING)]


def warnings(table: pd.DataFrame, _: Gate) -> pd.DataFrame:
    return table[~table["text"].str.startswith(tuple(DESCRIPTIONS[kind] for kind in TELLING))]
