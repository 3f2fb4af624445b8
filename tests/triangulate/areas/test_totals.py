import math

import pytest

from hiddenpop.errors import InputError
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Likelihood
from hiddenpop.triangulate.areas.rounds import Round
from hiddenpop.triangulate.areas.totals import national_tables

AREAS = [
    {"area": area, "adults": 100_000, "stratum": stratum}
    for area, stratum in zip("abcd", ["city"] * 3 + ["rural"], strict=True)
]
RURAL = {"stratum": "rural", "ratio": 0.5, "lower": 0.25, "upper": 1}


def in_year(year, sizes, **fields):
    curves = {area: Likelihood.normal(math.log(size), 0.3) for area, size in sizes.items()}
    beliefs = {a: SizeDistribution.from_log_density(*vars(c).values()) for a, c in curves.items()}
    given = {"areas": AREAS, "ratios": [RURAL], "sizes": beliefs} | fields
    return Round(population="p", year=year, **given)


def tables(*rounds, all_areas_listed=False):
    options = {"covariates": [], "shared_bias": 0.25, "level": 0.95, "rng": 1}
    return national_tables(rounds, all_areas_listed=all_areas_listed, **options)


def test_a_past_round_with_one_area_gets_a_total_only_if_asked_for():
    found = tables(
        in_year(2018, {"a": 1000}, has_own_rows=True),
        in_year(2020, {"a": 1000}),
        in_year(2022, {"a": 1000, "b": 900}),
        in_year(2024, {"a": 1000}),
        in_year(2026, {}),
    )["sizes"]
    assert list(found["year"]) == [2018, 2022, 2024]
    assert list(found["status"]) == ["doubtful", "ok", "doubtful"]


def test_each_area_borrows_its_own_last_round():
    rounds = in_year(2020, {"a": 1000, "c": 8000}), in_year(2022, {"a": 1000, "b": 500})
    now = in_year(2026, {"a": 1000, "b": 500})
    borrowing, alone = (
        tables(*series)["area_sizes"].query("year == 2026") for series in ([*rounds, now], [now])
    )
    assert list(borrowing["borrowed_year"][:3]) == [2022, 2022, 2020]
    assert borrowing["estimate"].iloc[2] > 1.3 * alone["estimate"].iloc[2]


@pytest.mark.parametrize(
    ("each", "status", "words"),
    [
        (in_year(2026, {}), "excluded", "no area has both"),
        (in_year(2026, {"a": 900, "b": 100}, doubtful={"a"}), "doubtful", "mostly on doubtful"),
        (in_year(2026, {"a": 900, "b": 100}, doubtful={"b"}), "ok", "areas with no survey"),
        (in_year(2026, {"a": 900, "b": 100, "z": 50}), "doubtful", "lacks z"),
        (
            in_year(None, {"a": 900, "b": 100}, areas=AREAS[:2], ratios=[]),
            "doubtful",
            "only surveyed",
        ),
    ],
)
def test_the_status_says_why(each, status, words):
    [total] = tables(each)["sizes"].itertuples()
    assert total.status == status and words in total.note


def test_a_team_can_confirm_that_every_area_was_surveyed():
    each = in_year(2026, {"a": 900, "b": 100}, areas=AREAS[:2], ratios=[])
    assert list(tables(each, all_areas_listed=True)["sizes"]["status"]) == ["ok"]


def test_an_impossible_known_total_names_its_setting():
    with pytest.raises(InputError, match=r"'national\.known_totals': p, 2026"):
        tables(in_year(2026, {"a": 900}, known_total=1e6))
