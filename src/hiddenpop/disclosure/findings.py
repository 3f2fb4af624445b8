"""What was noticed in the data, as far as it says nothing of anyone's answers."""

import numpy as np
import pandas as pd

from hiddenpop.disclosure.rules import Gate
from hiddenpop.ingest.findings import description, finding_in
from hiddenpop.notes import decode
from hiddenpop.notes.findings import FindingNote

TELLING = (FindingNote.UNANSWERED, FindingNote.ONLY_YES_OR_BLANK, FindingNote.YES_OUTSIDE_AMONG)
"""That such a finding was made at all tells that someone refused, or that nobody said no."""


def findings(table: pd.DataFrame, _: Gate) -> pd.DataFrame:
    return table[[description(kind).kind not in TELLING for kind in table["kind"]]]


def warnings(table: pd.DataFrame, _: Gate) -> pd.DataFrame:
    cells = table.reindex(columns=["notes"])["notes"]
    telling = [any(finding_in(note) in TELLING for note in decode(cell)) for cell in cells]
    # A warning that was stored without its code must not slip through.
    uncoded = cells.isna() & table["text"].str.startswith(tuple(k(how_many="") for k in TELLING))
    return table[~(uncoded | np.array(telling))]
