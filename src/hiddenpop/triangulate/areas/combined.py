"""The table of indicators for a round's surveyed areas together."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from hiddenpop.indicators.combining import combine_areas
from hiddenpop.indicators.rows import KEYS
from hiddenpop.notes.areas import AreaNote
from hiddenpop.notes.names import some_names
from hiddenpop.notes.tables import note_cells, notes_in, with_notes
from hiddenpop.tables.frames import led_by
from hiddenpop.triangulate.areas.indicators import FEWEST_AREAS
from hiddenpop.triangulate.areas.rounds import Round, of_round, row_keys

SIZE_DRAWS = 2000


def combined_indicators(
    rows: pd.DataFrame, each: Round, *, level: float, rng: int
) -> Iterator[pd.DataFrame]:
    """One round's areas as one, each counting by its consensus size."""
    rows = of_round(rows, each)
    rows = rows[rows["statistic"] != "quantile"]
    if rows["area"].nunique() < FEWEST_AREAS:
        return
    unsized = sorted(set(rows["area"]) - set(each.sizes))
    # In order of size, so that the draws do not depend on the areas' names.
    areas = sorted(set(rows["area"]) - set(unsized), key=lambda a: each.sizes[a].summary(level))
    if len(areas) < FEWEST_AREAS:
        cells = note_cells([AreaNote.CANNOT_COMBINE(areas=some_names(unsized))])
        blank = pd.DataFrame(index=[0], columns=KEYS, dtype="str")
        yield led_by(blank, **each.key).assign(status="excluded", **cells)
        return
    lacking = (AreaNote.UNSIZED(areas=some_names(unsized)),) if unsized else ()
    random = np.random.default_rng(rng)
    points = (np.arange(SIZE_DRAWS) + 0.5) / SIZE_DRAWS
    draws = {area: random.permutation(each.sizes[area].quantile(points)) for area in areas}
    rows = rows[rows["area"].isin(areas)]
    asking = rows.groupby(["indicator", "among"], dropna=False)["area"].transform("nunique")
    rows = rows[asking >= FEWEST_AREAS]
    # One name may stand for several questions, which must not be combined with each other.
    meaning = rows["among"].fillna("").groupby(rows["indicator"]).rank(method="dense")
    for _, asked in rows.groupby(meaning):
        tables = {area: asked[asked["area"] == area] for area in areas}
        joined = combine_areas(tables, draws, level=level)
        joined = with_notes(joined, (notes + lacking for notes in notes_in(joined)))
        doubtful = joined["indicator"].isin(asked["indicator"][asked["status"] == "doubtful"])
        among = dict(row_keys(asked, ["indicator", "among"]))
        apart = asked.groupby(KEYS, dropna=False, as_index=False)["apart"].sum(min_count=1)
        yield led_by(joined, **each.key).assign(
            among=joined["indicator"].map(among).astype("str"),
            area_names=", ".join(sorted(areas)),
            status=np.where(doubtful, "doubtful", "ok"),
            apart=joined[KEYS].merge(apart, how="left")["apart"].to_numpy(),
        )
