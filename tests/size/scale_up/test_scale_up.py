import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hiddenpop.errors import InputError
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import simulate_rds
from hiddenpop.simulate.scale_up import simulate_scale_up, simulate_visibilities
from hiddenpop.size.scale_up.degrees import known_group_degrees, summation_degrees
from hiddenpop.size.scale_up.estimators import (
    Measured,
    generalised_scale_up,
    mean_visibility,
    scale_up,
)
from hiddenpop.size.scale_up.hold_out import hold_out, hold_out_doubts
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.rds import rds_sample

HIDDEN = ["sex.workers", "msm", "idu", "clients"]
AS_IN_R = {"population": 1e7, "top_code": 30, "blank_is_zero": True}


def equal(n):
    return probability_sample(np.ones(n))


@pytest.fixture(scope="module")
def example(reference):
    survey = pd.read_csv(reference / "data/surveys/nsum_survey.csv")
    sizes = dict(pd.read_csv(reference / "data/surveys/nsum_known_populations.csv").to_numpy())
    results = json.loads((reference / "expected/scale_up.json").read_text())["results"]
    return SimpleNamespace(
        survey=survey,
        sizes=sizes,
        degrees=known_group_degrees(survey, sizes, **AS_IN_R),
        design=probability_sample(survey.indweight, strata=survey.region, clusters=survey.cluster),
        r={name: result["value"] for name, result in results.items()},
    )


def test_degrees_match_networkreporting(example):
    assert example.degrees.values == pytest.approx(example.r["degree"]["values"])


@pytest.mark.parametrize("group", HIDDEN)
def test_estimates_match_networkreporting_and_networkscaleup(example, group):
    reports = example.survey[group]
    for kind, sample in {"unweighted": equal(len(reports)), "weighted": example.design}.items():
        found = scale_up(sample, reports, example.degrees, population=1e7)
        assert found.estimate == pytest.approx(example.r[f"nsum.{kind}.{group}"]["estimate"])
    complete = np.where(example.survey.muslim.isna(), np.nan, example.degrees.values)
    for estimator, model in {"basic": "MLE", "mean_of_ratios": "PIMLE"}.items():
        found = scale_up(
            equal(len(reports)), reports, complete, population=1e7, estimator=estimator
        )
        assert found.estimate == pytest.approx(
            example.r[f"killworth.survey.{model}"]["sizes"][group]
        )


def test_the_interval_has_the_survey_packages_error_and_factors_add_theirs(example):
    clients = example.design, example.survey.clients, example.degrees
    plain, expected = scale_up(*clients, population=1e7), example.r["design_se.clients"]
    t = stats.t.ppf(0.975, example.design.degrees_of_freedom)
    assert np.log(plain.sampling_upper / plain.estimate) == pytest.approx(
        t * expected["se"] / 35_100.04
    )
    factors = {"transmission": Measured(0.6, 0.12), "degree_ratio": Measured(0.8, 0.2)}
    adjusted = scale_up(*clients, population=1e7, **factors)
    assert adjusted.estimate == pytest.approx(example.r["nsum.adjusted.clients"]["estimate"])
    spread = np.linalg.norm([expected["se"] / 35_100.04, 0.2, 0.25])
    assert np.log(adjusted.sampling_upper / adjusted.estimate) == pytest.approx(
        1.96 * spread, rel=1e-3
    )


def test_the_hold_out_check_matches_networkreporting(example):
    table = hold_out(equal(len(example.survey)), example.survey, example.sizes, **AS_IN_R)
    expected = {row["name"]: row["nsum.holdout.est"] for row in example.r["leave_one_out"]}
    assert dict(zip(table.group, table.estimate, strict=True)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("top_code", [None, 30])
def test_intervals_hold_the_real_surveys_known_groups(example, top_code):
    data = example.design, example.survey, example.sizes
    table = hold_out(*data, population=1e7, top_code=top_code)
    assert table["size"].between(table.lower, table.upper).sum() >= 19
    assert table["size"].between(table.sampling_lower, table.sampling_upper).sum() <= 4


def test_missing_many_known_groups_raises_a_doubt():
    survey = simulate_scale_up(2000, hidden_size=3000, population=5e5, rng=0)
    sizes = survey.known_sizes | {
        f"group_{j}": survey.known_sizes[f"group_{j}"] / 4 for j in (1, 2, 3)
    }
    table = hold_out(probability_sample(survey.weights), survey.known, sizes, population=5e5)
    assert "factor of two for 25%" in hold_out_doubts(table)[0]


def test_the_mean_of_ratios_is_not_inflated_by_noisy_degrees():
    survey = simulate_scale_up(50_000, hidden_size=3000, population=5e5, rng=0)
    degrees = known_group_degrees(survey.known, survey.known_sizes, population=5e5)
    data = probability_sample(survey.weights), survey.hidden
    corrected, plain = (
        scale_up(*data, given, population=5e5, estimator="mean_of_ratios").estimate
        for given in (degrees, degrees.values)
    )
    assert corrected == pytest.approx(3000, rel=0.04)
    assert plain > 3300


def test_a_missing_answer_does_not_shrink_a_degree():
    reports = pd.DataFrame({"a": [2, 2, None, 50], "b": [6, None, None, 6]})
    degrees = known_group_degrees(reports, {"a": 10, "b": 30}, population=1000, top_code=30)
    np.testing.assert_allclose(degrees.values, [200, 200, np.nan, 900])
    np.testing.assert_array_equal(summation_degrees(reports).values, [8, np.nan, np.nan, 56])


def test_the_generalised_estimator_finds_a_group_that_the_basic_one_halves():
    rng = np.random.default_rng(0)
    survey = simulate_scale_up(8000, hidden_size=3000, population=5e5, transmission=0.5, rng=rng)
    sample = probability_sample(survey.weights, strata=survey.strata, clusters=survey.clusters)
    for degrees in (
        known_group_degrees(survey.known, survey.known_sizes, population=5e5),
        summation_degrees(survey.relations),
    ):
        basic = scale_up(sample, survey.hidden, degrees, population=5e5)
        assert basic.sampling_lower < 1500 < basic.sampling_upper
    assert not hold_out_doubts(hold_out(sample, survey.known, survey.known_sizes, population=5e5))

    group = simulate_population(3000, rng=rng)
    chains = simulate_rds(group, 400, rng=rng)
    known_to = simulate_visibilities(group.degrees, survey.visibility, rng=rng)[chains.members]
    rds = rds_sample(chains.recruiter, group.degrees[chains.members].astype(float))
    visibility = mean_visibility(rds, known_to)
    both, one = (
        generalised_scale_up(sample, survey.hidden, mean, frame_size=5e5)
        for mean in (visibility, Measured(visibility.estimate))
    )
    assert both.lower < one.lower < one.upper < both.upper
    assert both.sampling_lower < 3000 < both.sampling_upper < 1.3 * both.sampling_lower


answer = st.sampled_from([np.nan, 0, 0, 1, 4, 200])


@given(st.lists(st.tuples(answer, answer, st.floats(0.1, 9)), min_size=2), st.floats(1e-3, 1e6))
def test_any_answers_give_a_size_or_a_reason_whatever_the_order_and_scale(rows, scale):
    reports, degrees, weights = np.array(rows).T
    for estimator in ("basic", "mean_of_ratios"):
        options = {"population": 1e6, "estimator": estimator}
        one = scale_up(probability_sample(weights), reports, degrees, **options)
        turned = probability_sample(scale * weights[::-1])
        other = scale_up(turned, reports[::-1], degrees[::-1], **options)
        assert (one.estimate, one.upper) == pytest.approx(
            (other.estimate, other.upper), nan_ok=True
        )
        assert 0 < one.lower < one.estimate < one.upper < np.inf or " no " in one.note


@pytest.mark.parametrize(
    ("reports", "words"), [([1] * 5 + [0] * 35, "Fewer than ten"), ([1] * 39 + [99], "largest")]
)
def test_thin_or_lopsided_reports_raise_a_doubt(reports, words):
    assert words in scale_up(equal(40), reports, np.full(40, 200), population=1e6).doubts[0]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: scale_up(equal(2), [1, -9], [5, 5], population=9), "'reports' .* row 2"),
        (lambda: scale_up(equal(2), [1], [5, 5], population=9), "needs 2"),
        (lambda: scale_up(equal(2), [1, 1], [5, 5], population=0), "total population"),
        (
            lambda: scale_up(equal(2), [1, 1], [5, 5], population=9, transmission=Measured(60)),
            "share",
        ),
        (lambda: summation_degrees(pd.DataFrame({"kin": ["many"]})), "'kin' .* row 1"),
        (
            lambda: known_group_degrees(pd.DataFrame({"nurse": [1]}), {"nurs": 5}, population=9),
            "mean",
        ),
        (lambda: known_group_degrees(pd.DataFrame({"a": [1]}), {"a": 50}, population=9), "size 50"),
        (lambda: mean_visibility(equal(2), [0, np.nan]), "visibility column"),
        (lambda: Measured(0), "above 0"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(InputError, match=words):
        call()
