import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hiddenpop.errors import InputError
from hiddenpop.indicators.means import domain_means, share_interval
from hiddenpop.indicators.table import indicator_table
from hiddenpop.weights.probability import probability_sample


@given(st.integers(0, 10**6), st.floats(1e-3, 1e6))
def test_domain_means_match_a_loop_at_any_scale_of_the_weights(seed, scale):
    rng = np.random.default_rng(seed)
    weights, domains = rng.uniform(1, 5, 120), rng.integers(-1, 3, 120)
    values = np.where(rng.random((120, 2)) < 0.2, np.nan, rng.normal(size=(120, 2)))
    means = domain_means(probability_sample(scale * weights), values, domains, 3)
    for at in np.ndindex(3, 2):
        rows = (domains == at[0]) & ~np.isnan(values[:, at[1]])
        shares, answers = weights[rows] / weights[rows].sum(), values[rows, at[1]]
        squares = (answers - shares @ answers) ** 2
        variance = 120 / 119 * shares**2 @ squares
        assert means.n[at] == rows.sum()
        assert means.estimate[at] == pytest.approx(shares @ answers)
        assert means.se[at] ** 2 == pytest.approx(variance)
        assert means.design_effect[at] == pytest.approx(
            variance * (rows.sum() - 1) / (shares @ squares)
        )


def test_the_interval_is_logit_inside_and_exact_binomial_at_the_ends():
    share, se = np.array([0.2, 0, 1]), np.array([0.04, 0, 0])
    lower, upper = share_interval(share, se, np.full(3, 30.0), level=0.9, degrees_of_freedom=np.inf)
    odds = 0.25 * np.exp(np.array([-1, 1]) * 1.644854 * 0.04 / 0.16)
    assert [lower[0], upper[0]] == pytest.approx(odds / (1 + odds))
    for at, count in [(1, 0), (2, 30)]:
        assert (lower[at], upper[at]) == pytest.approx(
            stats.binomtest(count, 30).proportion_ci(0.9)
        )


def test_the_table_has_every_kind_of_indicator_for_the_survey_and_each_group():
    respondents = pd.DataFrame(
        {
            "indicator:hiv": pd.array([True, False, None, True], "boolean"),
            "indicator:school": pd.Categorical(["a", "b", "b", None]),
            "indicator:age": [20.0, 30, 40, 50],
            "group:sex": pd.Categorical(["f", "f", "m", "m"], ["f", "m", "x"]),
        }
    )
    sample = probability_sample([1.0, 2, 3, 4])
    table = indicator_table(sample, respondents, estimator="design", quantiles={"age": [0.3, 0.5]})
    whole = table[table["by"].isna()]
    assert whole["estimate"].tolist() == pytest.approx([5 / 7, 1 / 6, 5 / 6, 40, 30, 40])
    assert whole["category"].fillna("").tolist() == ["", "a", "b", "", "30%", "50%"]
    assert whole["numerator"].dropna().tolist() == [2, 1, 2]
    women = table[table["group"] == "f"]
    assert women["estimate"].tolist() == pytest.approx([1 / 3, 1 / 3, 2 / 3, 80 / 3, 20, 30])
    assert women["weight_share"].tolist() == pytest.approx([0.3] * 6)
    assert set(table["note"][table["group"] == "x"]) == {"Nobody here answered this question."}


def test_a_median_has_its_known_large_sample_error():
    respondents = pd.DataFrame({"indicator:x": np.random.default_rng(0).normal(size=40_000)})
    sample = probability_sample(np.ones(40_000))
    median = indicator_table(sample, respondents, estimator="design", quantiles={"x": [0.5]}).iloc[
        1
    ]
    assert median["se"] == pytest.approx(np.sqrt(np.pi / 2 / 40_000), rel=0.15)


@pytest.mark.parametrize(
    ("quantiles", "message"), [({"agee": [0.5]}, "Did you mean 'age'"), ({"age": [50]}, "0 and 1")]
)
def test_wrong_quantiles_get_a_plain_message(quantiles, message):
    respondents = pd.DataFrame({"indicator:age": [20.0, 30]})
    with pytest.raises(InputError, match=message):
        indicator_table(
            probability_sample([1.0, 1]), respondents, estimator="", quantiles=quantiles
        )


def test_a_mean_counts_the_people_apart_from_the_commonest_answer():
    people = pd.DataFrame(
        {
            "indicator:arrests": [0, 0, 0, 2, np.nan, 0, 0, 7, 1],
            "indicator:blank": np.nan,
            "indicator:hiv": pd.array([True] * 9, "boolean"),
            "group:sex": pd.Categorical([*"fffffmmm", None]),
        }
    )
    table = indicator_table(probability_sample(np.ones(9)), people, estimator="design")
    assert table["apart"].fillna(-1).tolist() == [3, 1, 1, 0, 0, 0, -1, -1, -1]
