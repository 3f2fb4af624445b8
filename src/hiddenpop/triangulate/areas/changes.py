"""The table of changes in indicators between rounds."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from hiddenpop.indicators.comparisons import compare_rounds
from hiddenpop.indicators.note_columns import noted_only
from hiddenpop.indicators.rows import KEYS
from hiddenpop.notes.areas import AreaNote
from hiddenpop.notes.tables import notes_in
from hiddenpop.tables.frames import led_by


def round_changes(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Each round against the last that asked the question, and the last against the first."""
    rows = rows[rows["year"].notna()]
    for (population, area), place in rows.groupby(["population", "area"], dropna=False):
        pairs: dict[tuple[int, int], list[str]] = {}
        for (name, _), asked in place.groupby(["indicator", "among"], dropna=False, sort=False):
            years = sorted(set(asked["year"]))
            for pair in [*pairwise(years), *[(years[0], years[-1])] * (len(years) > 2)]:
                pairs.setdefault(pair, []).append(name)
        for (then, now), names in sorted(pairs.items()):
            asked = place[place["indicator"].isin(names)]
            change = _change(asked[asked["year"] == now], asked[asked["year"] == then])
            yield led_by(change, population=population, area=area, from_year=then, year=now)


def _change(later: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    own = ["survey", "estimator", "n", "estimate", "status"]
    both = (
        compare_rounds(later, earlier)
        .drop(columns=["n", "n_versus", "numerator", "numerator_versus"])
        .merge(later[[*KEYS, "among", *own]], on=KEYS)
        .merge(earlier[[*KEYS, *own]].rename(columns={c: f"from_{c}" for c in own}), on=KEYS)
    )
    other_way = both["estimator"] != both["from_estimator"]
    is_plain = np.array([not notes for notes in notes_in(both)], dtype=bool)
    both = noted_only(both, other_way & is_plain, AreaNote.OTHER_WEIGHTS())
    both["status"] = np.where(
        (both[["status", "from_status"]] == "doubtful").any(axis=1), "doubtful", "ok"
    )
    first = ["from_survey", "survey", *KEYS, "among", "from_n", "n", "from_estimate", "estimate"]
    last = ["difference", "se", "lower", "upper", "differs", "status", "note", "notes"]
    return both[[*first, *last]]
