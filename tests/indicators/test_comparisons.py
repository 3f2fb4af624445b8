import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hiddenpop.errors import InputError
from hiddenpop.indicators.combining import combine_areas
from hiddenpop.indicators.comparisons import compare_groups, compare_rounds
from hiddenpop.indicators.table import indicator_table
from hiddenpop.weights.probability import probability_sample


def table_of(answers, **groups):
    respondents = pd.DataFrame({"indicator:q": answers})
    for name, column in groups.items():
        respondents[f"group:{name}"] = pd.Categorical(column)
    sample = probability_sample(np.ones(len(respondents)))
    return indicator_table(sample, respondents, estimator="design")


def yes_of(yes, n):
    return np.arange(n) < yes


def test_groups_that_share_clusters_are_compared_as_in_a_paired_t_test():
    rng = np.random.default_rng(0)
    pairs = rng.normal(size=(30, 2)) + 5 * rng.normal(size=(30, 1))
    respondents = pd.DataFrame(
        {"indicator:q": pairs.ravel(), "group:sex": pd.Categorical(["f", "m"] * 30)}
    )
    sample = probability_sample(np.ones(60), clusters=np.arange(60) // 2)
    [row] = compare_groups(sample, respondents).itertuples()
    assert (row.group, row.versus) == ("m", "f")
    expected = stats.ttest_rel(pairs[:, 1], pairs[:, 0]).confidence_interval()
    assert (row.lower, row.upper) == pytest.approx(expected)


def test_rounds_have_the_error_of_two_independent_shares():
    [row] = compare_rounds(table_of(yes_of(300, 1000)), table_of(yes_of(200, 1000))).itertuples()
    se = np.sqrt((0.3 * 0.7 + 0.2 * 0.8) / 999)
    assert (row.difference, row.se, row.differs) == pytest.approx((0.1, se, True))
    assert (row.lower, row.upper) == pytest.approx((0.1 - 1.96 * se, 0.1 + 1.96 * se), abs=0.001)


def test_two_shares_of_zero_can_still_differ_a_little():
    [row] = compare_rounds(table_of(yes_of(0, 50)), table_of(yes_of(0, 50))).itertuples()
    assert -0.1 < row.lower < -0.05 < 0.05 < row.upper < 0.1


def test_combined_areas_carry_the_errors_of_shares_and_of_sizes():
    rng = np.random.default_rng(0)
    tables = {"a": table_of(yes_of(40, 400)), "b": table_of(yes_of(160, 400))}
    sizes = {"a": rng.lognormal(np.log(3000), 0.3, 50_000), "b": np.full(50_000, 1000.0)}
    [row] = combine_areas(tables, sizes).itertuples()
    a, b = (rng.binomial(400, share, 50_000) / 400 for share in (0.1, 0.4))
    drawn = (sizes["a"] * a + sizes["b"] * b) / (sizes["a"] + sizes["b"])
    assert row.estimate == pytest.approx(0.175, abs=0.001)
    assert row.se == pytest.approx(drawn.std(), rel=0.02)
    assert (row.lower, row.upper) == pytest.approx(np.quantile(drawn, [0.025, 0.975]), abs=0.008)


def test_a_subgroup_counts_by_its_own_size_in_each_area():
    tables = {
        "a": table_of(yes_of(100, 100), young=yes_of(10, 100)),
        "b": table_of(yes_of(0, 100), young=yes_of(90, 100)),
    }
    combined = combine_areas(tables, {"a": [500], "b": [500]})
    assert combined["estimate"].tolist() == pytest.approx([0.5, 0.9, 0.1])


def test_a_category_that_one_area_lacks_is_zero_there():
    tables = {
        "a": table_of(pd.Categorical(list("xy" * 20))),
        "b": table_of(pd.Categorical(["x"] * 40)),
    }
    combined = combine_areas(tables, {"a": [100], "b": [300]})
    assert combined["estimate"].tolist() == pytest.approx([0.875, 0.125])


@pytest.mark.parametrize("sizes", [{"a": [1]}, {"a": [1], "b": [1, 2]}, {"a": [1], "b": [0]}])
def test_unusable_sizes_are_refused(sizes):
    with pytest.raises(InputError, match="population size"):
        combine_areas(dict.fromkeys("ab", table_of(yes_of(5, 10))), sizes)
