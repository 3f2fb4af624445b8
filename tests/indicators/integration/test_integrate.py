import json

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from hiddenpop.errors import InputError
from hiddenpop.indicators.integration.integrate import METHODS, integrate
from hiddenpop.indicators.means import joint_means
from hiddenpop.indicators.table import indicator_table
from hiddenpop.simulate.convenience import COVARIATES, simulate_convenience
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import simulate_rds
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.rds import rds_sample

STUDY = simulate_convenience(sample_size=300, reference_size=300, rng=8)
QUICK = ["naive", "calibration", "ipw", "doubly_robust", "latent"]
KEYS = ["indicator", "category", "by", "group"]


def run(sample=STUDY.sample, other=STUDY.reference, weights=30.0, **options):
    design = probability_sample(np.broadcast_to(weights, len(other)))
    defaults = {"covariates": COVARIATES, "methods": QUICK, "rng": 1}
    return integrate(sample, other, design, **defaults | options)


@pytest.fixture(scope="module")
def result():
    return run(methods=METHODS)


def test_estimates_match_nonprobsvy(reference):
    types = dict.fromkeys(["region", "nace", "size"], "category")
    admin, jvs = (
        pd.read_csv(reference / f"data/surveys/nonprob_{name}.csv", dtype=types)
        for name in ("admin", "jvs")
    )
    admin["indicator:share"] = admin["single_shift"].astype("boolean")
    admin["indicator:mean"] = admin["single_shift"].astype(float)
    expected = json.loads((reference / "expected/nonprobability.json").read_text())["results"]
    options = {"covariates": [*types, "private"], "methods": [*QUICK, "regression"]}
    table = run(admin, jvs, jvs["weight"], **options).indicators
    found = table.set_index(["estimator", "indicator"])
    assert found["estimate"]["naive", "share"] == pytest.approx(expected["naive"]["value"])
    assert found["estimate"]["ipw", "share"] == pytest.approx(0.708323, abs=1e-6)
    for estimator, indicator, call in (
        ("doubly_robust", "share", "dr_mle_binomial"),
        ("doubly_robust", "mean", "dr_mle_gaussian"),
        ("regression", "share", "mi_glm_binomial"),
        ("regression", "mean", "mi_glm_gaussian"),
    ):
        ours, theirs = found.loc[estimator, indicator], expected[call]["value"]
        assert ours["estimate"] == pytest.approx(theirs["mean"], abs=0.001)
        assert ours["sampling_se"] == pytest.approx(theirs["se"], rel=0.05)
    # Imputations are random, so they agree only to within their own noise.
    regression = expected["mi_glm_binomial"]["value"]
    assert abs(found["estimate"]["latent", "share"] - regression["mean"]) < regression["se"]


def test_every_method_has_a_row_for_every_answer_with_the_volunteers_counts(result):
    table = result.indicators
    assert table.groupby("estimator").size().to_dict() == dict.fromkeys(METHODS, 6)
    assert set(table["estimator"][table["default"]]) == {"latent"}
    assert set(table["n"]) == {len(STUDY.sample)}
    assert set(table.query("indicator == 'x4'")["numerator"]) == {
        STUDY.sample["indicator:x4"].sum()
    }
    assert ((table["lower"] < table["estimate"]) & (table["estimate"] < table["upper"])).all()
    shares = table.query("indicator == 'x5'").groupby("estimator")["estimate"].sum()
    assert shares.to_numpy() == pytest.approx(1)
    assert set(table["status"]) == {"ok"}
    assert len(result.imputed) == 10 * len(STUDY.reference)


def test_a_methods_result_does_not_depend_on_which_others_run(result):
    alone = run(methods=["cart"]).indicators
    assert alone["default"].all()
    assert list(alone["se"]) == list(result.indicators.query("estimator == 'cart'")["se"])


def test_row_order_and_category_names_change_nothing(result):
    def renamed(frame):
        names = frame["x1"].map({"1": "z", "2": "y", "3": "x"}).astype(str).astype("category")
        return frame.assign(x1=names)[::-1]

    again = run(renamed(STUDY.sample), renamed(STUDY.reference), methods=METHODS).indicators
    pd.testing.assert_frame_equal(again, result.indicators)


def test_the_comparison_balance_and_overlap_are_what_plain_counting_gives(result):
    own, other = STUDY.sample, STUDY.reference
    rows = result.comparison.set_index("covariate")
    counts = [each["x1"].value_counts(sort=False).to_numpy() for each in (own, other)]
    assert list(rows.loc["x1", "sample_numerator"]) == list(counts[0])
    assert list(rows.loc["x1", "reference_total"]) == pytest.approx(30 * counts[1])
    assert rows.loc["x1", "p_value"].max() < 1e-10
    welch = stats.ttest_ind(own["x2"], other["x2"], equal_var=False).pvalue
    assert rows.loc["x2", "p_value"] == pytest.approx(welch, rel=0.1)
    x2 = result.balance.query("covariate == 'x2' and estimator == 'calibration'").iloc[0]
    difference = (own["x2"].mean() - other["x2"].mean()) / other["x2"].std(ddof=0)
    assert [x2["before"], x2["after"]] == pytest.approx([difference, 0], abs=1e-8)
    assert list(result.overlap.sum()[2:]) == pytest.approx([len(own), len(other), 1, 1, 1])


def test_groups_cascades_and_gaps_recover_the_truth():
    rng = np.random.default_rng(9)
    study = simulate_convenience(60_000, sample_size=3000, reference_size=1500, rng=rng)
    everybody = study.population[[*COVARIATES, "indicator:x4"]].copy()
    women = rng.random(60_000) < special.expit(everybody["x2"] - 2.3)
    treated = pd.Series(rng.random(60_000) < np.where(women, 0.8, 0.3), dtype="boolean")
    everybody["indicator:treated"] = treated.where(everybody["indicator:x4"])
    everybody["group:sex"] = pd.Categorical(np.where(women, "woman", "man"))
    everybody["group:x1"] = everybody["x1"]
    sample, other = (
        frame.assign(x2=frame["x2"].mask(rng.random(len(frame)) < 0.15))
        for frame in (everybody.loc[study.sample.index], study.reference)
    )
    found = run(sample, other, among={"treated": "x4"}, methods=[*QUICK[1:], "pmm"], imputations=4)
    truth = indicator_table(probability_sample(np.ones(60_000)), everybody, estimator="truth")
    rows = found.indicators.merge(truth[[*KEYS, "estimate"]], on=KEYS, suffixes=("", "_true"))
    errors = (rows["estimate"] - rows["estimate_true"]) / rows["sampling_se"]
    assert len(rows) == 5 * 2 * 6
    assert errors.abs().max() < 3.5
    assert rows["sampling_se"].max() < 0.15


def test_errors_carry_both_samples():
    """Each sample in turn is so large that the other's error is nearly all that is left."""
    large = simulate_convenience(80_000, sample_size=4000, reference_size=4000, rng=10)
    sample, other = (frame.filter(regex="^x|x7") for frame in (large.sample, large.reference))
    methods = QUICK[1:]
    few_surveyed = run(sample, other[:100], 800, methods=methods).indicators
    # x7 has variance 3.44, of which its covariates leave 2/3.
    assert few_surveyed["sampling_se"].to_numpy() == pytest.approx(np.sqrt(2.77 / 100), rel=0.25)
    few_volunteers = run(sample[:300], other, methods=methods)
    weights = few_volunteers.sample.weights
    expected = np.sqrt(2 / 3 * (weights @ weights) / weights.sum() ** 2 + 2.77 / 4000)
    assert few_volunteers.indicators["sampling_se"].to_numpy() == pytest.approx(expected, rel=0.3)


def test_a_respondent_driven_survey_can_be_the_reference():
    rng = np.random.default_rng(11)
    network = simulate_population(4000, rng=rng, differential_activity=2, homophily=0.3)
    survey = simulate_rds(network, 400, rng=rng)
    design = rds_sample(survey.recruiter, network.degrees[survey.members])
    people = pd.DataFrame({"young": pd.Categorical(network.trait)})
    sample = people[rng.random(4000) < np.where(network.trait, 0.5, 0.1)]
    sample["indicator:young"] = sample["young"].astype(bool).astype("boolean")
    other = people.iloc[survey.members]
    found = integrate(sample, other, design, covariates=["young"], methods=QUICK[1:], rng=1)
    own = joint_means(design, network.trait[survey.members, None] * 1.0)
    assert found.indicators["estimate"].to_numpy() == pytest.approx(own.estimate[0], abs=0.005)
    assert found.indicators["sampling_se"].to_numpy() == pytest.approx(
        own.covariance[0, 0] ** 0.5, rel=0.05
    )


def test_poor_overlap_marks_every_adjusted_estimate():
    table = run(STUDY.sample.query("1.2 < x2 < 3.5")).indicators
    adjusted = table["estimator"] != "naive"
    assert ((table["status"] == "doubtful") == adjusted).all()
    assert table["note"][adjusted].str.contains("unlike anybody in the convenience sample").all()


@pytest.mark.parametrize("kept", [["2", "3"], ["3"]])
def test_volunteers_in_a_category_that_the_reference_lacks_get_no_weight(kept):
    own, other = (frame[frame["x1"].isin(kept)] for frame in (STUDY.sample, STUDY.reference))
    found = run(STUDY.sample, other)
    without = run(own, other, covariates=COVARIATES if len(kept) > 1 else ["x2", "x3"])
    assert list(found.sample.weights > 0) == list(STUDY.sample["x1"].isin(kept))
    ours, theirs = (each.indicators.set_index("estimator") for each in (found, without))
    for column in ("estimate", "se"):
        assert list(ours[column][QUICK[1:4]]) == pytest.approx(list(theirs[column][QUICK[1:4]]))
    assert ((ours["estimate"] - theirs["estimate"]).abs() < theirs["se"])["latent"].all()
    assert ours["note"][QUICK[1:]].str.contains("does not speak for").all()
    # A smaller count beside the naive one would give away the answers of those left out.
    assert set(ours["n"]) == {len(STUDY.sample)}


def test_a_group_with_one_matched_volunteer_does_not_show_that_persons_answers():
    odd = (STUDY.sample["x1"] == "2").to_numpy(copy=True)
    odd[np.argmin(odd)] = True
    sample = STUDY.sample.assign(**{"group:odd": pd.Categorical(np.where(odd, "yes", "no"))})
    table = run(sample, STUDY.reference.query("x1 != '2'")).indicators
    hidden = (table["group"] == "yes") & (table["estimator"] != "naive")
    assert (table["estimate"].isna() == hidden).all()
    assert table["note"][hidden].str.startswith("Too few").all()


def test_a_category_that_the_reference_lacks_may_fill_a_volunteers_gap():
    sample = STUDY.sample.assign(x1=STUDY.sample["x1"].mask(np.arange(len(STUDY.sample)) < 40))
    found = run(sample, STUDY.reference.query("x1 != '2'"), imputations=3)
    assert not found.sample.weights[sample["x1"] == "2"].any()
    assert np.isfinite(found.indicators[["estimate", "lower", "upper"]]).all(axis=None)


def test_what_nobody_answered_or_said_gets_a_row_that_says_so():
    sample = STUDY.sample[[*COVARIATES]].assign(
        **{
            "indicator:hiv": pd.array([False] * len(STUDY.sample), "boolean"),
            "indicator:art": pd.array([None] * len(STUDY.sample), "boolean"),
            "group:sex": pd.Categorical(["man"] * len(STUDY.sample), ["man", "woman"]),
        }
    )
    table = run(sample, among={"art": "hiv"}).indicators
    empty = (table["indicator"] == "art") | (table["group"] == "woman")
    assert table["estimate"][empty].isna().all()
    assert table["note"][empty].str.contains("Nobody").all()
    assert (table["estimate"][~empty] == 0).all()
    assert table["upper"][~empty].between(0.005, 0.06).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["ipww"]}, "Did you mean 'ipw'"),
        ({"methods": []}, "`methods` is empty"),
        ({"lead": "cart"}, "not among `methods`"),
        ({"imputations": 1}, "at least 2"),
        ({"level": 95}, "such as 0.95"),
        ({"sample": STUDY.sample.query("x1 != '1'")}, "whose 'x1' is 1"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        run(**options)
