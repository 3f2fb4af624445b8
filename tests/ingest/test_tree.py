import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.errors import InputError
from hiddenpop.ingest.degrees import repair_degrees
from hiddenpop.ingest.links import recruiters_codes
from hiddenpop.ingest.tree import build_tree, enrolment_ranks


@given(st.integers(1, 40), st.integers(0, 1000))
def test_waves_and_chains_are_those_of_walking_up_to_the_seed(count, seed):
    rng = np.random.default_rng(seed)
    place = np.append(rng.permutation(count), -1)
    recruiter = np.empty(count, int)
    recruiter[place[:-1]] = place[rng.integers(-1, np.arange(count))]
    tree, roots = build_tree(recruiter), []
    for person in range(count):
        path = [person]
        while recruiter[path[-1]] >= 0:
            path.append(recruiter[path[-1]])
        roots.append(path[-1])
        assert tree.wave[person] == len(path) - 1
        assert tree.ties[person] == (len(path) > 1) + list(recruiter).count(person)
    assert len(set(zip(roots, tree.chain, strict=True))) == len(set(roots)) == tree.chain.max() + 1


def test_one_chain_of_100000_is_followed_to_its_end():
    assert build_tree(np.arange(100_000) - 1).wave[-1] == 99_999


def test_a_cycle_is_named_without_those_who_hang_from_it():
    with pytest.raises(InputError, match="cycle through rows 3, 4:"):
        build_tree(np.array([-1, 2, 1, 2]), rows=np.array([2, 3, 4, 5]))


def test_order_is_by_time_then_wave_and_ties_stay():
    recruiter = np.array([-1, 0, 0, 1, 3, -1, 5])
    times = np.array([1, 1, 1, 5, np.nan, np.nan, 9])
    assert enrolment_ranks(times, recruiter, build_tree(recruiter)).tolist() == [
        0,
        1,
        1,
        2,
        3,
        4,
        5,
    ]


@pytest.mark.parametrize(("missing", "stand_in"), [("median", 3), ("maximum", 20), ("minimum", 2)])
def test_degrees_are_raised_to_ties_and_filled(missing, stand_in):
    repaired = repair_degrees(np.array([0, 1, 20, np.nan]), np.array([0, 3, 1, 2]), missing=missing)
    assert repaired.tolist() == [1, 3, 20, stand_in]


@pytest.mark.parametrize(
    "parents",
    [
        {"1": "", "2": "", "11": "1", "112": "11", "231": "23"},
        {"01": "", "10": "", "11": "", "011": "01", "111": "11", "1012": "101", "101": "10"},
        {"YE-1": "", "YE-11": "YE-1", "GY-01": "", "GY-012": "GY-01"},
        {"1": "", "10": "", "11": "", "1.1": "1", "11.1": "11", "1.1.12": "1.1", "1.1.1": "1.1"},
        {"A-1": "", "A-12": "", "A-12-1": "A-12", "A-12-13": "A-12-1", "A-1-2": "A-1"},
        {**dict.fromkeys(map(str, range(1, 11)), ""), "101": "10", "21": "2"},
        {"1" * length: "1" * (length - 1) for length in range(1, 22)},
    ],
)
def test_nested_codes_lead_to_their_recruiters(parents):
    assert recruiters_codes(pd.Series(list(parents)), []).tolist() == list(parents.values())


def test_an_eleventh_seed_must_be_told_from_the_first_seeds_recruit():
    seeds = [str(number) for number in range(1, 12)]
    codes = pd.Series([*seeds, "12", "111"])
    with pytest.raises(InputError, match="seed_marker"):
        recruiters_codes(codes, [])
    assert recruiters_codes(codes, seeds).tolist() == [""] * 11 + ["1", "11"]
