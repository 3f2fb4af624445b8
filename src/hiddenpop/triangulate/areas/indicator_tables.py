"""The tables of indicators by area."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.notes.areas import AreaNote
from hiddenpop.notes.tables import note_cells
from hiddenpop.triangulate.areas.indicators import COLUMNS, FEWEST_AREAS, indicator_by_area
from hiddenpop.triangulate.areas.rounds import Round, of_round, row_keys

LABEL = ["indicator", "category", "statistic", "among"]

Cell = dict[str, Any]


def area_indicators(
    rows: pd.DataFrame, each: Round, *, covariates: Sequence[str], level: float, rng: int
) -> list[Cell]:
    """Each share and mean of a round in every area, shrunken beside direct.

    A row that is marked `withheld` plays no part.
    """
    rows = rows[rows["statistic"] != "quantile"]
    now = of_round(rows[rows["by"].isna()], each)
    if now["area"].nunique() < FEWEST_AREAS:
        return []
    areas = each.table(covariates).merge(now[["area"]].drop_duplicates(), how="outer")
    others = _by_label(_to_borrow(rows, each, set(areas["area"])))
    labelled = _by_label(now)
    questions: defaultdict[tuple[Any, ...], list[Cell]] = defaultdict(list)
    for (indicator, _, *kind), cells in labelled.items():
        questions[indicator, *kind] += cells

    found: list[Cell] = []
    blank: Cell = dict.fromkeys(["estimate", "se", "lower", "upper"], np.nan)
    blank |= note_cells([AreaNote.WITHHELD()])
    for label, cells in labelled.items():
        # An area that answered, but has no row for a category, has nobody in it.
        asked = questions[label[0], *label[2:]]
        own = {cell["area"]: cell | {"estimate": 0.0, "se": 0.0} for cell in asked if cell["n"]}
        own |= {cell["area"]: cell for cell in cells}
        shrunken = _shrunken(
            areas,
            {area: cell for area, cell in own.items() if not cell["withheld"]},
            {cell["area"]: cell for cell in others.get(label, [])},
            is_share=label[2] == "share",
            covariates=covariates,
            level=level,
            rng=rng,
        )
        left_out = {area for area, cell in own.items() if cell["withheld"]}
        names = each.key | dict(zip(LABEL, label, strict=True))
        found += [names | row | (blank if row["area"] in left_out else {}) for row in shrunken]
    return found


def _shrunken(
    areas: pd.DataFrame, own: Mapping[str, Cell], related: Mapping[str, Cell], **options: Any
) -> list[Cell]:
    if sum(cell["n"] > 0 for cell in own.values()) < FEWEST_AREAS:
        return []
    cells = [own.get(area, {}) for area in areas["area"].tolist()]
    table = areas.assign(**{name: [c.get(name, np.nan) for c in cells] for name in COLUMNS})
    other = pd.DataFrame(list(related.values()), columns=["area", *COLUMNS])
    borrows = len(other) >= FEWEST_AREAS
    found = indicator_by_area(table, related=other if borrows else None, **options)
    return [
        row
        | {
            "survey": cell.get("survey"),
            "status": cell.get("status"),
            "borrowed": related.get(row["area"], {}).get("survey")
            if borrows and row["model"] == "fay_herriot"
            else None,
        }
        for row, cell in zip(found.to_dict("records"), cells, strict=True)
    ]


def _by_label(rows: pd.DataFrame) -> dict[tuple[Any, ...], list[Cell]]:
    found = defaultdict(list)
    cells = rows[["area", "survey", "status", "withheld", *COLUMNS]].to_dict("records")
    for label, cell in zip(row_keys(rows, LABEL), cells, strict=True):
        found[label].append(cell)
    return found


def _to_borrow(rows: pd.DataFrame, each: Round, areas: set[str]) -> pd.DataFrame:
    """The related surveys' estimates by area, or else earlier rounds'; the latest come last."""
    whole = rows["by"].isna()
    if each.related:
        spelled = {area.casefold(): area for area in areas}
        by_group = rows["group"].str.casefold().map(spelled).where(rows["area"].isna())
        rows = rows.assign(area=rows["area"].where(whole).fillna(by_group))
        rows = rows[rows["survey"].isin(each.related)]
    else:
        earlier = (rows["year"] < (each.year or 0)) & (rows["population"] == each.population)
        rows = rows[whole & earlier]
    rows = rows[rows["area"].isin(areas) & rows["estimate"].notna()]
    return rows.sort_values("year", kind="stable", na_position="first")
