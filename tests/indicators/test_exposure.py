import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.indicators.exposure import fewest_among_parts, fewest_apart, merge_bands

COUNTS = st.integers(0, 9)


@given(st.lists(COUNTS, min_size=1, max_size=8))
def test_neither_a_shown_part_nor_the_rest_of_the_total_is_small(counts):
    counts = np.array(counts)
    shown = fewest_among_parts(counts) >= 5
    assert not any(0 < count < 5 for count in counts[shown])
    assert not (counts[shown].any() and 0 < counts[~shown].sum() < 5)


def test_parts_are_hidden_only_as_far_as_needed():
    assert (fewest_among_parts([90, 2, 40, 0, 60]) >= 5).tolist() == [
        True,
        False,
        False,
        True,
        True,
    ]


def test_a_number_that_nearly_everyone_shares_points_to_the_others():
    assert fewest_apart(pd.Series([0] * 50 + [1, 1, 7, np.nan])) == 3


@given(st.lists(st.tuples(COUNTS, COUNTS), min_size=9, max_size=9), st.integers(0, 9))
def test_merged_bands_hold_no_small_count_and_lose_nobody(counts, place):
    counts.insert(place, (30, 30))
    bands = pd.DataFrame(counts, columns=["sample_n", "reference_n"])
    merged = merge_bands(bands.assign(lower=range(10), upper=range(1, 11)), 5)
    assert not merged[list(bands)].isin(range(1, 5)).any(axis=None)
    assert merged[list(bands)].sum().tolist() == bands.sum().tolist()
    assert [*merged["lower"], 10] == [0, *merged["upper"]]
