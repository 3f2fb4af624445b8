import numpy as np
import pytest

from hiddenpop.simulate.captures import simulate_captures

SIZE = 10**7


def test_lists_keep_their_reach_and_take_the_odds_ratio_asked_for():
    lists = simulate_captures(SIZE, [0.1, 0.4], rng=0, odds_ratios={(0, 1): 3})
    assert lists.counts @ lists.histories / SIZE == pytest.approx([0.1, 0.4], rel=0.01)
    first, second, both = lists.counts
    assert both * (SIZE - lists.counts.sum()) / (first * second) == pytest.approx(3, rel=0.01)


def test_heterogeneity_matches_people_simulated_one_by_one():
    rng = np.random.default_rng(0)
    chance = 1 / (1 + np.exp(-rng.normal(0, 1.2, 10**6)))
    lists = simulate_captures(SIZE, [0.5] * 3, rng=rng, heterogeneity=1.2)
    assert lists.counts[-1] / SIZE == pytest.approx((chance**3).mean(), rel=0.01)
