"""The result tables for a study's national totals: which rounds get one, and what they borrow."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from hiddenpop.errors import located, setting
from hiddenpop.notes.names import some_names
from hiddenpop.notes.national import NationalNote
from hiddenpop.notes.tables import note_cells
from hiddenpop.study.targets import TARGET, Target
from hiddenpop.tables.frames import starting_with
from hiddenpop.triangulate.areas.indicators import FEWEST_AREAS
from hiddenpop.triangulate.areas.national import National, StratumRatio, national_sizes
from hiddenpop.triangulate.areas.rounds import Round


def national_tables(
    rounds: Sequence[Round],
    *,
    covariates: Sequence[str],
    shared_bias: float | None,
    all_areas_listed: bool,
    level: float,
    rng: int,
) -> dict[str, pd.DataFrame]:
    """`sizes`, `national` and `area_sizes`, if there is a total. Rounds come in order of year.

    A past round with one surveyed area gets no total unless the study asks for it, by giving that
    year's areas or total. Beside a later total it would pass for a trend that nobody measured.
    """
    totals, areas = [], []
    for each in rounds:
        tried = [r for r in rounds if r.population == each.population and r.is_measured]
        series = [other for other in tried if other.sizes]
        asked = each.sizes and (each.has_own_rows or each.known_total is not None)
        is_latest = any(each is last for last in (series or tried)[-1:])
        if len(each.areas) < 2 or not (asked or len(each.sizes) > 1 or is_latest):
            continue
        before = _latest_before(each, series)
        adults = {(r.year, row["area"]): row["adults"] for r in series for row in r.areas}
        then = {area: adults.get((other.year, area)) for area, other in before.items()}
        table = each.table(covariates)
        where = setting("national.known_totals") if each.known_total else "The areas sheet"
        with located(f"{where}: {Target.of(each.key)}"):
            nation = national_sizes(
                table.assign(earlier_adults=table["area"].map(then).astype(float)),
                each.sizes,
                covariates=covariates,
                ratios=[StratumRatio(**ratio) for ratio in each.ratios],
                earlier={area: other.sizes[area] for area, other in before.items()},
                known_total=each.known_total if each.sizes else None,
                shared_bias=shared_bias,
                msm=each.msm,
                level=level,
                rng=rng,
            )
        totals.append(each.key | _total(each, nation, all_areas_listed))
        years = {area: other.year for area, other in before.items()}
        borrowed = nation.areas["area"].map(years).astype("Int64")
        areas.append(nation.areas.assign(borrowed_year=borrowed, **each.key))
    if not totals:
        return {}
    national, by_area = pd.DataFrame(totals), pd.concat(areas, ignore_index=True)
    shown = ["population", "year", "estimate", "lower", "upper", "status", "note", "notes"]
    return {
        "sizes": national[[*shown, "share_of_adults"]].assign(method="national"),
        "national": national,
        "area_sizes": starting_with(by_area, TARGET),
    }


def _latest_before(now: Round, series: Sequence[Round]) -> dict[str, Round]:
    """Each area's last earlier round. One area alone says nothing of how areas differ."""
    listed = {row["area"] for row in now.areas if row["adults"]}
    earlier = (each for each in series if each.year and each.year < (now.year or 0))
    before = {area: each for each in earlier for area in each.sizes if area in listed}
    return before if len(before) >= FEWEST_AREAS else {}


def _total(each: Round, nation: National, all_areas_listed: bool) -> dict[str, Any]:
    table = nation.areas
    direct = table.set_index("area")["direct"].dropna()
    doubts = list(nation.doubts)
    if each.known_total is None:
        if (table["basis"] == "surveyed").sum() == 1 and len(direct) < len(table):
            doubts.append(NationalNote.ONE_AREA())
        if direct[sorted(each.doubtful)].sum() > direct.sum() / 2:
            doubts.append(NationalNote.MOSTLY_DOUBTFUL(areas=some_names(sorted(each.doubtful))))
    if unlisted := set(each.sizes) - {row["area"] for row in each.areas}:
        doubts.append(NationalNote.UNLISTED(areas=some_names(sorted(unlisted))))
    if len(direct) == len(table) and not all_areas_listed:
        doubts.append(NationalNote.ONLY_SURVEYED())
    has_total = pd.notna(nation.estimate)
    return {
        "estimate": nation.estimate,
        "lower": nation.lower,
        "upper": nation.upper,
        "share_of_adults": nation.share,
        "extrapolated": nation.extrapolated,
        "areas": int(table["estimate"].notna().sum()),
        "surveyed": len(direct),
        "known": has_total and each.known_total is not None,
        "status": "excluded" if not has_total else "doubtful" if doubts else "ok",
        **note_cells([*doubts, *nation.notes] if has_total else nation.notes),
    }
