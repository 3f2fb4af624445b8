import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from hiddenpop.errors import InputError
from hiddenpop.indicators.regression.design import design_regression
from hiddenpop.indicators.regression.wild import MULTIPLIERS
from hiddenpop.simulate.household import simulate_adults, simulate_household_survey
from hiddenpop.weights.probability import probability_sample


@pytest.fixture(scope="module")
def survey():
    return simulate_household_survey(simulate_adults(rng=1, strata=2), rng=2, clusters=5, people=40)


def design(survey):
    return probability_sample(survey["weight"], strata=survey["stratum"], clusters=survey["psu"])


def test_a_linear_fit_is_weighted_least_squares_with_a_sandwich(survey):
    sample = probability_sample(survey["weight"])
    table = design_regression(sample, survey, "wellbeing", ["age", "sex"])
    x, w = np.c_[np.ones(400), survey["age"], survey["sex"] == "male"], sample.weights
    y = survey["wellbeing"].to_numpy(float)
    bread = np.linalg.inv(x.T * w @ x)
    beta = bread @ (x.T * w) @ y
    meat = 400 * np.cov(x.T * w * (y - x @ beta))
    assert list(table["term"]) == ["intercept", "age", "sex=male"]
    assert table["estimate"].to_numpy() == pytest.approx(beta)
    assert table["se"].to_numpy() == pytest.approx(np.diag(bread @ meat @ bread) ** 0.5)


def test_a_probit_maximises_the_weighted_likelihood(survey):
    table = design_regression(design(survey), survey, "smokes", ["age"], model="probit")
    sign, age = 2 * survey["smokes"].to_numpy(float) - 1, survey["age"].to_numpy()

    def loss(beta):
        return -survey["weight"].to_numpy() @ special.log_ndtr(sign * (beta[0] + beta[1] * age))

    best = optimize.minimize(loss, [0, 0], method="Nelder-Mead", tol=1e-10).x
    assert table["estimate"].to_numpy() == pytest.approx(best, rel=1e-5)


def test_a_saturated_multinomial_gives_the_tables_log_odds(survey):
    table = design_regression(design(survey), survey, "age_group", ["sex"])
    totals = survey.pivot_table("weight", "age_group", "sex", aggfunc="sum").to_numpy()
    odds = np.log(totals[1:] / totals[0])
    assert list(table["category"]) == ["35-54", "35-54", "55+", "55+"]
    assert table["estimate"].to_numpy() == pytest.approx(np.diff(odds, prepend=0).ravel())


def test_rows_with_gaps_stay_in_the_design(survey):
    gone = survey["psu"] == survey["psu"][0]
    gappy = survey.assign(age=survey["age"].mask(gone))
    table = design_regression(design(survey), gappy, "smokes", ["age"])
    zeroed = design(survey.assign(weight=survey["weight"] * ~gone))
    pd.testing.assert_frame_equal(table, design_regression(zeroed, survey, "smokes", ["age"]))
    assert (table["n"] == 360).all()


def test_the_wild_interval_ends_where_a_refitted_bootstrap_rejects(survey):
    sample = probability_sample(np.ones(400), clusters=survey["psu"])
    slope = design_regression(sample, survey, "wellbeing", ["age"], replicates=9999).iloc[1]
    x, y = np.c_[np.ones(400), survey["age"]], survey["wellbeing"].to_numpy(float)
    member = pd.get_dummies(survey["psu"]).to_numpy(float)
    solver = np.linalg.pinv(x)
    signs = member @ np.random.default_rng(1).choice(MULTIPLIERS, (10, 5000))
    for end in slope[["lower", "upper"]]:
        null = end * x[:, 1] + (y - end * x[:, 1]).mean()
        again = np.c_[y, null[:, None] + signs * (y - null)[:, None]]
        beta = solver @ again
        t = np.abs(beta[1] - end) / np.linalg.norm(
            member.T * solver[1] @ (again - x @ beta), axis=0
        )
        assert (t[1:] >= t[0]).mean() == pytest.approx(0.05, abs=0.012)
    assert "wild cluster bootstrap" in slope["note"]


def test_results_ignore_row_order_cluster_names_and_the_scale_of_weights(survey):
    other = survey.assign(psu=-survey["psu"], weight=survey["weight"] / 1e6)[::-1]
    tables = [design_regression(design(s), s, "smokes", ["age", "sex"]) for s in (survey, other)]
    pd.testing.assert_frame_equal(*tables, rtol=1e-5)


def test_a_term_that_the_clusters_cannot_measure_gets_no_interval(survey):
    two = survey[survey["psu"].isin(survey["psu"].unique()[:2])]
    two = two.assign(place=two["psu"].astype("category"))
    table = design_regression(design(two), two, "wellbeing", ["place"])
    assert table[["se", "lower"]].isna().all(axis=None)
    assert table["note"].str.startswith("Too few clusters").all()


@pytest.mark.parametrize(
    ("outcome", "covariates", "model", "message"),
    [
        ("smokes", ["aeg"], None, "Did you mean 'age'"),
        ("smokes", ["smokes"], None, "named twice"),
        ("age_group", ["sex"], "logit", "'age_group' has 3"),
        ("age_group", ["sex"], "linear", "numbers in column 'age_group'"),
        ("responded", ["sex"], None, "'responded' does not vary"),
        ("age_group", ["age"], None, "'age_group' follows exactly from age"),
    ],
)
def test_mistakes_are_named(survey, outcome, covariates, model, message):
    with pytest.raises(InputError, match=message):
        design_regression(design(survey), survey, outcome, covariates, model=model)
