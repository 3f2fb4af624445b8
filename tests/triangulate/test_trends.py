import math

import numpy as np
import pytest
from scipy import stats

from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.triangulate.trends import trend


def log_normal(median, spread):
    z = np.linspace(-8, 8, 801)
    return SizeDistribution.from_log_density(math.log(median) + spread * z, -(z**2) / 2)


@pytest.mark.parametrize("spreads", [(0.3, 0.4), (0.5, 1e-4)])
def test_the_ratio_of_log_normals_is_log_normal(spreads):
    found = trend(log_normal(1000, spreads[0]), log_normal(1500, spreads[1]))
    exact = stats.lognorm(0.5, scale=1.5)
    assert [found.lower, found.ratio, found.upper] == pytest.approx(
        exact.ppf([0.025, 0.5, 0.975]), rel=0.005
    )
    assert found.chance_of_rise == pytest.approx(exact.sf(1), abs=0.003)
    assert found.direction == "unclear" and "cannot show" in found.sentence


def test_a_clear_change_is_put_in_words():
    small, large = log_normal(1000, 0.1), log_normal(4000, 0.1)
    assert "grown: it is 4.0 times as large" in trend(small, large).sentence
    assert "shrunk: it is 75% smaller" in trend(large, small).sentence


def test_changed_experts_or_methods_are_pointed_out():
    size = log_normal(1000, 0.1)
    assert "experts" in trend(size, size, same_experts=False).sentence
    assert "different methods" in trend(size, size, same_methods=False).sentence
