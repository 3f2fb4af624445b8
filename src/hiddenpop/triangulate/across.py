"""The result tables that look at indicators across a study's rounds and areas.

Each function takes `rows`: lead estimates from the `indicators` table, with their sample's
population, area and year, the indicator's `among`, and whether the cell is `public`. A figure made
from a withheld cell could be solved for that cell, so it is marked `withheld` or made without it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.errors import some
from hiddenpop.indicators.comparisons import KEYS, combine_areas, compare_rounds
from hiddenpop.study.targets import TARGET
from hiddenpop.triangulate.area_indicators import COLUMNS, FEWEST_AREAS, indicator_by_area
from hiddenpop.triangulate.totals import Round

SIZE_DRAWS = 2000
LABEL = ["indicator", "category", "statistic", "among"]
LEFT_OUT = "Withheld to protect respondents, and left out of the other areas' figures."

Cell = dict[str, Any]


def one_sample_each(rows: pd.DataFrame) -> pd.DataFrame:
    """Where several samples of one target ask a question, the one with most answers speaks."""
    answers = rows.groupby(["survey", "indicator"])["n"].transform("max")
    ranked = rows.assign(n=-answers).sort_values(["n", "survey"])
    chosen = ranked.groupby([*TARGET, "indicator"], dropna=False)["survey"].transform("first")
    return rows[rows["survey"] == chosen.reindex(rows.index)]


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
            yield _led(change, population=population, area=area, from_year=then, year=now)


def _change(later: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    own = ["survey", "estimator", "n", "estimate", "status", "public"]
    both = (
        compare_rounds(later, earlier)
        .drop(columns=["n", "n_versus", "numerator", "numerator_versus"])
        .merge(later[[*KEYS, "among", *own]], on=KEYS)
        .merge(earlier[[*KEYS, *own]].rename(columns={c: f"from_{c}" for c in own}), on=KEYS)
    )
    other_way = (both["estimator"] != both["from_estimator"]) & (both["note"] == "")
    both.loc[other_way, "note"] = "The rounds were weighted differently, which also moves this."
    both["status"] = np.where(
        (both[["status", "from_status"]] == "doubtful").any(axis=1), "doubtful", "ok"
    )
    both["withheld"] = ~(both["public"] & both["from_public"])
    first = ["from_survey", "survey", *KEYS, "among", "from_n", "n", "from_estimate", "estimate"]
    return both[
        [*first, "difference", "se", "lower", "upper", "differs", "status", "note", "withheld"]
    ]


def combined_indicators(
    rows: pd.DataFrame, each: Round, *, level: float, rng: int
) -> Iterator[pd.DataFrame]:
    """One round's areas as one, each counting by its consensus size."""
    rows = of_round(rows, each)
    rows = rows[rows["statistic"] != "quantile"]
    if rows["area"].nunique() < FEWEST_AREAS:
        return
    unsized = sorted(set(rows["area"]) - set(each.sizes))
    lacking = f"No size was estimated for {some(unsized)}" if unsized else ""
    # In order of size, so that the draws do not depend on the areas' names.
    areas = sorted(set(rows["area"]) - set(unsized), key=lambda a: each.sizes[a].summary(level))
    if len(areas) < FEWEST_AREAS:
        note = f"{lacking}, so the areas cannot be weighted and combined."
        blank = pd.DataFrame(index=[0], columns=KEYS, dtype="str")
        yield _led(blank, **each.key).assign(status="excluded", note=note, withheld=False)
        return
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
        doubtful = joined["indicator"].isin(asked["indicator"][asked["status"] == "doubtful"])
        among = dict(_keys(asked, ["indicator", "among"]))
        yield _led(joined, **each.key).assign(
            among=joined["indicator"].map(among).astype("str"),
            area_names=", ".join(sorted(areas)),
            status=np.where(doubtful, "doubtful", "ok"),
            note=(joined["note"] + f" {lacking}, left out here." * bool(unsized)).str.strip(),
            withheld=_is_hidden(joined, asked),
        )


def _is_hidden(cells: pd.DataFrame, rows: pd.DataFrame) -> list[bool]:
    """For each cell, whether an area withholds it, or might have it under a name that it hides.

    A group also goes with any that an area withholds beside it: a combined figure tells how large
    the group is, and with that the area's whole gives the withheld group's share.
    """
    shown = set(_keys(rows[rows["public"]], ["area", *KEYS]))
    hiding = defaultdict(set)
    for area, indicator, by in _keys(rows[~rows["public"]], ["area", "indicator", "by"]):
        hiding[indicator, by].add(area)
    return [
        any(by is not None or (area, *cell) not in shown for area in hiding[indicator, by])
        for (indicator, by), cell in zip(
            _keys(cells, ["indicator", "by"]), _keys(cells, KEYS), strict=True
        )
    ]


def area_indicators(
    rows: pd.DataFrame, each: Round, *, covariates: Sequence[str], level: float, rng: int
) -> tuple[list[Cell], list[Cell]]:
    """Each share and mean of a round in every area, shrunken beside direct, from public cells.

    Then those that lost a cell, made again from every cell.
    """
    rows = rows[rows["statistic"] != "quantile"]
    now = of_round(rows[rows["by"].isna()], each)
    if now["area"].nunique() < FEWEST_AREAS:
        return [], []
    areas = each.table(covariates).merge(now[["area"]].drop_duplicates(), how="outer")
    others = _by_label(_to_borrow(rows, each, set(areas["area"])))
    labelled = _by_label(now)
    questions: defaultdict[tuple[Any, ...], list[Cell]] = defaultdict(list)
    for (indicator, _, *kind), cells in labelled.items():
        questions[indicator, *kind] += cells

    public: list[Cell] = []
    private: list[Cell] = []
    for label, cells in labelled.items():
        asked = questions[label[0], *label[2:]]
        hiding = {cell["area"] for cell in asked if not cell["public"]}
        # An area that answered, but has no row for a category, has nobody in it.
        own = {
            c["area"]: c | {"estimate": 0.0, "se": 0.0, "public": c["area"] not in hiding}
            for c in asked
            if c["n"]
        }
        own |= {cell["area"]: cell for cell in cells}
        hidden = {area for area, cell in own.items() if not cell["public"]}
        wanted = [(public, hidden)] * any(cell["public"] for cell in cells)
        for found, left_out in wanted + [(private, set())] * bool(hidden):
            used = {area: cell for area, cell in own.items() if area not in left_out}
            related = {
                c["area"]: c for c in others.get(label, []) if c["public"] or found is private
            }
            shrunken = _shrunken(
                areas,
                used,
                related,
                is_share=label[2] == "share",
                covariates=covariates,
                level=level,
                rng=rng,
            )
            blank = dict.fromkeys(["estimate", "se", "lower", "upper"], np.nan) | {"note": LEFT_OUT}
            names = each.key | dict(zip(LABEL, label, strict=True))
            found += [names | row | (blank if row["area"] in left_out else {}) for row in shrunken]
    return public, private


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
    cells = rows[["area", "survey", "status", "public", *COLUMNS]].to_dict("records")
    for label, cell in zip(_keys(rows, LABEL), cells, strict=True):
        found[label].append(cell)
    return found


def _keys(table: pd.DataFrame, columns: Sequence[str]) -> list[tuple[Any, ...]]:
    """With None for a blank, since NaN does not equal itself."""
    return list(zip(*(table[c].to_numpy(object, na_value=None) for c in columns), strict=True))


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


def of_round(rows: pd.DataFrame, each: Round) -> pd.DataFrame:
    in_year = rows["year"].fillna(0) == (each.year or 0)
    return rows[(rows["population"] == each.population) & in_year & rows["area"].notna()]


def _led(table: pd.DataFrame, **leading: object) -> pd.DataFrame:
    return table.assign(**leading)[list(dict.fromkeys([*leading, *table]))]
