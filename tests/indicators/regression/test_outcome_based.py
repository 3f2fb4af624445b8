import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from hiddenpop.errors import InputError
from hiddenpop.indicators.regression.design import design_regression
from hiddenpop.indicators.regression.outcome_based import outcome_based_regression
from hiddenpop.simulate.outcome_based import simulate_cohort, simulate_outcome_sample
from hiddenpop.weights.probability import probability_sample

TERMS = ["unfav", "stage", "age_y"]
COUNTS = {0: 3457, 1: 571}
PROBIT = (-1.9, 0.5, 0.4)


def rows(table, method):
    return table[table["method"] == method]


def fit(frame, **options):
    return outcome_based_regression(frame, "outcome", ["dose", "exposed"], **options)


@pytest.fixture(scope="module")
def wilms(reference):
    cohort = pd.read_csv(reference / "data/surveys/nwtco.csv", dtype={"stage": "category"})
    cohort = cohort.assign(unfav=cohort["histol"] == 2, age_y=cohort["age"] / 12)
    results = json.loads((reference / "expected/outcome_based.json").read_text())["results"]

    def r(entry, key):
        return np.array(list(results[entry]["value"][key].values()))

    return cohort, cohort[(cohort["rel"] == 1) | cohort["in.subcohort"]], r


@pytest.fixture(scope="module")
def probit_cohort():
    return simulate_cohort(200_000, rng=1, link="probit", coefficients=[PROBIT])


@pytest.fixture(scope="module")
def study():
    return simulate_outcome_sample(simulate_cohort(8_000, rng=2), {0: 150, 1: 150}, rng=3)


def assert_matches(ours, r, entry):
    assert ours["estimate"].to_numpy() == pytest.approx(r(entry, "coef"), abs=1e-6)
    assert ours["se"].to_numpy() == pytest.approx(r(entry, "se"), abs=1e-4)


def test_case_control_fits_match_r(wilms):
    cohort, sample, r = wilms
    shares = {outcome: count / 4028 for outcome, count in COUNTS.items()}
    table = outcome_based_regression(sample, "rel", TERMS, population_counts=shares)
    assert list(table["term"][:6]) == [
        "intercept",
        "unfav",
        "stage=2",
        "stage=3",
        "stage=4",
        "age_y",
    ]
    assert_matches(rows(table, "naive"), r, "naive")
    assert_matches(rows(table, "wesml"), r, "wesml_stratified")
    # R leaves in the intercept the variance that fixing the two counts removes.
    variance = r("cml", "se") ** 2 - np.r_[1 / 583 + 1 / 571, np.zeros(5)]
    for method in ("cml", "efficient"):
        assert rows(table, method)["estimate"].to_numpy() == pytest.approx(r("cml", "coef"))
        assert rows(table, method)["se"].to_numpy() == pytest.approx(variance**0.5, abs=1e-6)
    whole = outcome_based_regression(cohort, "rel", TERMS, population_counts=COUNTS)
    for method in ("naive", "cml", "efficient"):
        assert_matches(rows(whole, method), r, "full_cohort")


def test_a_cohorts_counts_add_the_first_phases_variance(wilms):
    _, sample, r = wilms
    table = outcome_based_regression(sample, "rel", TERMS, population_counts=COUNTS, two_phase=True)
    assert_matches(rows(table, "wesml"), r, "wesml_twophase")


def test_stratified_fits_match_r(wilms):
    cohort, sample, r = wilms
    counts = pd.crosstab(cohort["instit"], cohort["rel"]).to_dict("index")
    table = outcome_based_regression(
        sample, "rel", TERMS, population_counts=counts, strata="instit"
    )
    assert_matches(rows(table, "wesml"), r, "wesml_by_instit")
    assert rows(table, "cml")["estimate"].to_numpy() == pytest.approx(r("cml_by_instit", "coef"))
    # The strata stand in for histology, so their counts sharpen its effect, short of the cohort's.
    histology = table[table["term"] == "unfav"].set_index("method")["se"]
    assert r("full_cohort", "se")[1] < histology["efficient"] < histology["cml"]


def test_design_regression_matches_svyglm(wilms):
    _, sample, r = wilms
    sizes = sample["rel"].map(COUNTS)
    weights = sizes / sample.groupby("rel")["rel"].transform("size")
    for entry, design in {
        "wesml_unstratified": {},
        "wesml_stratified": {"strata": sample["rel"]},
        "wesml_stratified_fpc": {"strata": sample["rel"], "population_sizes": sizes},
    }.items():
        table = design_regression(probability_sample(weights, **design), sample, "rel", TERMS)
        assert_matches(table, r, entry)


@pytest.mark.parametrize("known", [True, False])
def test_an_enriched_probit_sample_recovers_its_slope(probit_cohort, known):
    sample = simulate_outcome_sample(probit_cohort, {1: 4000}, at_random=6000, rng=4)
    counts = probit_cohort["outcome"].value_counts().to_dict()
    source = {"population_counts": counts} if known else {"random_part": "random"}
    table = fit(sample, model="probit", **source)
    errors = ((table["estimate"] - np.tile(PROBIT, 4)).abs() / table["se"]).to_numpy()
    assert (errors[3:] < 3).all()
    assert errors[1] > 5


def test_the_efficient_probit_maximises_the_full_likelihood(probit_cohort):
    """Brute force: the covariates' distribution is a mass on each row that gives the true share."""
    sample = simulate_outcome_sample(probit_cohort, {0: 60, 1: 60}, rng=5)
    matrix, share = np.c_[np.ones(120), sample["dose"], sample["exposed"]], 0.06

    def loss(beta):
        chance = special.ndtr(matrix @ beta)
        gap = chance - share
        ends = -0.9999 / gap.max(), -0.9999 / gap.min()
        tilt = optimize.brentq(lambda t: (gap / (1 + t * gap)).sum(), *ends)
        return -np.log(np.where(sample["outcome"], chance, 1 - chance) / (1 + tilt * gap)).sum()

    best = optimize.minimize(loss, PROBIT, method="Nelder-Mead", tol=1e-9).x
    table = fit(sample, model="probit", population_counts={0: 1 - share, 1: share})
    assert rows(table, "efficient")["estimate"].to_numpy() == pytest.approx(best, abs=1e-5)
    assert rows(table, "cml")["estimate"].to_numpy() != pytest.approx(best, abs=1e-4)


def test_a_multinomial_sample_recovers_each_outcomes_coefficients():
    truth = [(-3.0, 0.8, 0.5), (-2.0, -0.4, 0.0)]
    cohort = simulate_cohort(100_000, rng=6, coefficients=truth)
    sample = simulate_outcome_sample(cohort, {0: 500, 1: 500, 2: 500}, strata="site", rng=7)
    counts = pd.crosstab(cohort["site"], cohort["outcome"]).to_dict("index")
    table = fit(sample, model="multinomial", population_counts=counts, strata="site")[6:]
    assert list(table["category"][:6]) == ["1"] * 3 + ["2"] * 3
    assert ((table["estimate"] - np.tile(np.ravel(truth), 3)).abs() < 3.5 * table["se"]).all()


def test_without_shares_a_logit_keeps_only_its_slopes(study):
    table, full = fit(study), fit(study, population_counts={0: 0.92, 1: 0.08})
    withheld = (table["term"] == "intercept") | (table["method"] == "wesml")
    assert table["estimate"][withheld].isna().all()
    assert table["note"][withheld].str.contains("population's count or share").all()
    assert table["se"][~withheld].to_numpy() == pytest.approx(full["se"][~withheld].to_numpy())


def test_without_shares_strata_get_terms_of_their_own(study):
    cml = rows(fit(study, strata="site"), "cml").set_index("term")["estimate"]
    assert list(cml.index[cml.isna()]) == ["intercept", "site=b"]


def test_without_shares_a_probit_is_not_estimated(study):
    table = fit(study, model="probit")
    assert table["estimate"][table["method"] != "naive"].isna().all()


def test_percentages_and_shares_give_the_same_fit_in_any_order_of_rows(study):
    one = fit(study, model="probit", population_counts={0: 92, 1: 8})
    other = fit(study[::-1], model="probit", population_counts={"1": 0.08, "0": 0.92})
    pd.testing.assert_frame_equal(one, other, rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"population_counts": {0: 900}}, "nobody with outcome=1 in population_counts"),
        ({"population_counts": {0: 900, 1: 50, 2: 9}}, "Nobody in the sample has outcome=2"),
        ({"population_counts": {0: 900, 1: -1}}, "outcome=1 needs a count"),
        ({"population_counts": {0: 900, 1: 50}, "strata": "site"}, "under each stratum"),
        ({"population_counts": {0: 900, 1: 50}, "two_phase": True}, "needs counts"),
        ({"random_part": "dose"}, "'dose' must say yes"),
        ({"model": "linear"}, "needs a model of its categories"),
    ],
)
def test_mistakes_are_named(study, options, message):
    with pytest.raises(InputError, match=message):
        fit(study, **options)
