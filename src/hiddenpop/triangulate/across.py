"""The result tables that look at indicators across a study's rounds and areas.

Each function takes `rows`: lead estimates from the `indicators` table, with their sample's
population, area and year, the indicator's `among`, and whether the cell is `public`. A figure made
from a withheld cell could be solved for that cell, so it is marked `withheld` or made without it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from hiddenpop.errors import some
from hiddenpop.indicators.comparisons import KEYS, combine_areas, compare_rounds
from hiddenpop.study.targets import TARGET
from hiddenpop.triangulate.area_indicators import COLUMNS, FEWEST_AREAS, indicator_by_area
from hiddenpop.triangulate.totals import Round

SIZE_DRAWS = 2000
QUESTION = ["indicator", "among", "statistic"]
LEFT_OUT = "Withheld to protect respondents, and left out of the other areas' figures."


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
    for _, asked in rows[asking >= FEWEST_AREAS].groupby("among", dropna=False, sort=False):
        tables = {area: asked[asked["area"] == area] for area in areas}
        joined = combine_areas(tables, draws, level=level)
        doubtful = joined["indicator"].isin(asked["indicator"][asked["status"] == "doubtful"])
        yield _led(joined, **each.key).assign(
            among=asked["among"].iloc[0],
            area_names=", ".join(sorted(areas)),
            status=np.where(doubtful, "doubtful", "ok"),
            note=(joined["note"] + f" {lacking}, left out here." * bool(unsized)).str.strip(),
            withheld=np.any([_is_hidden(joined, table) for table in tables.values()], axis=0),
        )


def _is_hidden(cells: pd.DataFrame, area: pd.DataFrame) -> np.ndarray:
    """For each cell, whether an area withholds it, or might have it under a name that it hides.

    A group also goes with any that the area withholds beside it: a combined figure tells how large
    the group is, and with that the area's whole gives the withheld group's share.
    """

    def within(table: pd.DataFrame, columns: list[str]) -> np.ndarray:
        found = cells[columns].merge(table[columns].drop_duplicates(), how="left", indicator=True)
        return (found["_merge"] == "both").to_numpy()

    is_safe = within(area[area["public"]], KEYS) & cells["by"].isna().to_numpy()
    return ~is_safe & within(area[~area["public"]], ["indicator", "by"])


def area_indicators(
    rows: pd.DataFrame,
    each: Round,
    *,
    covariates: Sequence[str],
    level: float,
    rng: int,
    private: bool = False,
) -> Iterator[pd.DataFrame]:
    """Each share and mean of a round in every area, shrunken beside direct, from public cells.

    `private` gives instead those that lost a cell, with every cell used.
    """
    rows = rows[rows["statistic"] != "quantile"]
    now = of_round(rows[rows["by"].isna()], each)
    areas = each.table(covariates).merge(now[["area"]].drop_duplicates(), how="outer")
    others = _to_borrow(rows if private else rows[rows["public"]], each, set(areas["area"]))
    for _, question in now.groupby(QUESTION, dropna=False, sort=False):
        hiding = set(question["area"][~question["public"]])
        if private and not hiding:
            continue
        usable = question if private else question[question["public"]]
        # An area that has no row for a category, and hides none, has nobody in it.
        nobody = usable.drop_duplicates("area").assign(estimate=0.0, se=0.0)
        nobody = nobody[nobody["n"] > 0]
        nobody = nobody if private else nobody[~nobody["area"].isin(hiding)]
        for _, cells in usable.groupby("category", dropna=False, sort=False):
            label = cells.iloc[0][["category", *QUESTION]]
            cells = pd.concat([cells, nobody]).drop_duplicates("area")
            if cells["estimate"].count() < FEWEST_AREAS:
                continue
            related = others.merge(label.to_frame().T.astype("str"))
            related = related.drop_duplicates("area", keep="last")
            table = areas.merge(cells[["area", "survey", "status", *COLUMNS]], how="left")
            found = indicator_by_area(
                table,
                is_share=label["statistic"] == "share",
                covariates=covariates,
                related=related[["area", *COLUMNS]] if len(related) >= FEWEST_AREAS else None,
                level=level,
                rng=rng,
            )
            borrows = (found["model"] == "fay_herriot") & (len(related) >= FEWEST_AREAS)
            found["borrowed"] = (
                table["area"].map(related.set_index("area")["survey"]).where(borrows)
            )
            hidden = table["area"].isin(hiding - set(cells["area"]))
            found.loc[hidden, ["estimate", "se", "lower", "upper"]] = np.nan
            found.loc[hidden, "note"] = LEFT_OUT
            found[["survey", "status"]] = table[["survey", "status"]]
            yield _led(found, **each.key, **label[["indicator", "category", "statistic", "among"]])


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
