import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.report import overlaps
from hiddenpop.study.settings import DisclosureSettings

LIMITS = DisclosureSettings()


def series(**columns):
    return pd.DataFrame(
        {"survey": "s", "indicator": "x", "category": None, "statistic": "share", **columns}
    )


def curve(steps):
    return series(n=25 * np.arange(1, len(steps) + 1), numerator=np.cumsum(steps))


@given(st.lists(st.integers(0, 25), min_size=1, max_size=14))
def test_no_step_of_a_running_estimate_holds_a_small_count(steps):
    kept = overlaps.running_estimates(curve(steps), LIMITS)
    assert kept["n"].iloc[-1] == 25 * len(steps)
    if len(kept) > 1:
        people, yes = (np.diff(kept[name], prepend=0) for name in ("n", "numerator"))
        assert not {*yes, *(people - yes)} & {1, 2, 3, 4}


@given(st.lists(st.tuples(*[st.integers(0, 8)] * 3), min_size=1, max_size=14))
def test_no_category_follows_from_the_running_estimates_of_the_others(steps):
    """Three categories are published, and the rest of each block of 25 gave withheld answers."""
    counts = np.array(steps)
    table = pd.concat(curve(counts[:, at]).assign(category=name) for at, name in enumerate("abc"))
    kept = overlaps.running_estimates(table, LIMITS)
    shown = kept.pivot(index="n", columns="category", values="numerator")
    assert shown.notna().all(axis=None)
    if len(shown) > 1:
        shown["rest"] = shown.index - shown.sum(axis=1)
        assert not {*np.diff(shown, axis=0, prepend=0).ravel()} & {1, 2, 3, 4}


def test_a_running_estimate_keeps_every_safe_point():
    kept = overlaps.running_estimates(curve([10, 2, 4, 0, 12]), LIMITS)
    assert kept["n"].tolist() == [25, 75, 100, 125]


def test_chains_with_none_to_four_of_an_answer_look_the_same():
    def drawn(count):
        chains = series(n=[40, 100], estimate=[count / 40, 0.62])
        return overlaps.chain_estimates(chains, LIMITS)["estimate"].tolist()

    assert all(drawn(count) == [0.0625, 0.625] for count in range(5))
    assert all(drawn(count) == [0.9375, 0.625] for count in range(36, 41))


def test_a_few_people_in_a_hidden_chain_take_the_smallest_chain_with_them():
    def shown(*people):
        chains = series(n=people, estimate=30.0, statistic="mean")
        return overlaps.chain_estimates(chains, LIMITS)["n"].tolist()

    assert shown(90, 30, 2) == [90]
    assert shown(90, 30, 12) == [90, 30]


def test_a_rerun_is_shown_only_if_it_tells_nothing_of_a_few_people():
    table = series(
        check=["seeds"] * 3 + ["missing_degree"] * 2,
        n=250,
        numerator=100,
        n_affected=[8, 30, 30, 1, 8],
        numerator_affected=[0, 3, 10, 1, 2],
        change=0.0312,
    )
    assert overlaps.reruns(table, LIMITS)["change"].to_dict() == {2: 0.0312, 4: 0.04}


def test_the_mean_network_size_does_not_show_its_divisor():
    assert overlaps.rough_mean(pd.DataFrame({"mean": [7085 / 296]}), LIMITS)["mean"].item() == 23.9
