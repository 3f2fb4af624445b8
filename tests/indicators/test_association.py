import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hiddenpop.indicators.association import rao_scott
from hiddenpop.weights.probability import probability_sample

FIRST, SECOND = np.random.default_rng(1).integers([2, 3], size=(600, 2)).T


def test_a_simple_random_sample_gives_pearsons_test():
    test = rao_scott(probability_sample(np.ones(600)), FIRST, SECOND)
    pearson = stats.chi2_contingency(pd.crosstab(FIRST, SECOND))
    assert test.chi_square == pytest.approx(pearson.statistic)
    assert test.p_value == pytest.approx(pearson.pvalue, abs=0.01)


def test_copies_within_a_cluster_add_no_evidence():
    once = rao_scott(probability_sample(np.ones(600)), FIRST, SECOND)
    copies = probability_sample(np.ones(3000), clusters=np.tile(np.arange(600), 5))
    again = rao_scott(copies, np.tile(9 - FIRST, 5), np.tile(SECOND, 5))
    assert again.p_value == pytest.approx(once.p_value)


def test_perfect_association_has_a_finite_statistic():
    alternating = np.arange(100) % 2
    test = rao_scott(probability_sample(np.ones(100)), alternating, alternating)
    assert test.statistic == pytest.approx(99)
    assert "rough guide" in test.note


def test_blanks_are_left_out_and_a_constant_column_is_named():
    answer = pd.Series(np.where(FIRST, "yes", None), name="tested")
    test = rao_scott(probability_sample(np.ones(600)), answer, SECOND)
    assert test.n == FIRST.sum()
    assert np.isnan(test.p_value)
    assert "'tested' does not vary" in test.note
