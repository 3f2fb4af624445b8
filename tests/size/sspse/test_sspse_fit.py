import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.errors import InputError
from hiddenpop.simulate.rds import report_degrees
from hiddenpop.size.sspse import evidence as module
from hiddenpop.size.sspse.evidence import sspse_evidence
from hiddenpop.size.sspse.fit import fit_sspse
from hiddenpop.size.sspse.prior import size_prior

POINTS = [0.05, 0.25, 0.5, 0.75, 0.95]
MODELS = [{"visibility": False}, {"error_model": "log_normal"}, {"error_model": "cmp"}]
every_model = pytest.mark.parametrize("model", MODELS, ids=["plain", "log_normal", "cmp"])


def simulated(size=600, n=300, seed=0, noise=0.5):
    """True and reported degrees of a successive sample."""
    rng = np.random.default_rng(seed)
    degrees = np.ceil(rng.lognormal(2, 0.7, size))
    degrees = degrees[np.argsort(rng.exponential(size=size) / degrees)[:n]]
    return degrees, report_degrees(degrees, rng=rng, noise=noise)


def test_plain_fit_matches_a_long_run_of_the_r_package(reference):
    run = json.loads((reference / "expected/sspse.json").read_text())["long_run"]
    degrees = pd.read_csv(reference / "data/rds/fauxmadrona.csv").degree
    fit = fit_sspse(degrees, prior_median=1000, max_size=run["maxN"], visibility=False)
    assert fit.quantile(POINTS) == pytest.approx(list(run["quantiles"].values()), rel=0.05)
    assert not fit.evidence.doubts


@every_model
def test_nyjazz_is_not_flattened_and_admits_to_saying_little(reference, model):
    reports = pd.read_csv(reference / "data/rds/nyjazz.csv")["network.size"]
    fit = fit_sspse(reports, prior_median=5000, **model)
    assert any("experts' guess" in doubt for doubt in fit.evidence.doubts)
    assert "says little" in fit.evidence.note
    imputed = fit.survey.visibility
    assert imputed[reports >= 500].mean() > 1.5 * imputed[reports.between(50, 100)].mean()


@every_model
def test_pooling_neighbours_in_order_changes_little(model, monkeypatch):
    reports = simulated(n=120, size=240)[0]
    pooled = fit_sspse(reports, prior_median=400, **model).quantile(POINTS)
    monkeypatch.setattr(module, "VISIBILITY_BLOCKS", 10**4)
    monkeypatch.setattr(module, "PLAIN_BLOCKS", 10**4)
    exact = fit_sspse(reports, prior_median=400, **model).quantile(POINTS)
    assert pooled == pytest.approx(exact, rel=0.03)


@every_model
@pytest.mark.parametrize("tied", [1, 10, 75])
def test_the_order_of_rows_changes_nothing(model, tied):
    reports, order, seeds = simulated()[1], np.arange(300) // tied, np.arange(300) < 8
    shuffle = np.random.default_rng(1).permutation(300)
    first = sspse_evidence(reports, order=order, seeds=seeds, **model)
    second = sspse_evidence(reports[shuffle], order=order[shuffle], seeds=seeds[shuffle], **model)
    curves = [each.evidence.likelihood.log_likelihood for each in (first, second)]
    assert np.array_equal(*curves)
    assert np.array_equal(first.visibility[shuffle], second.visibility)


def test_intervals_cover_and_beat_the_prior():
    prior = fit_sspse(simulated()[1], prior_median=600).prior
    sizes = np.ceil(prior.quantile(np.linspace(0.01, 0.99, 50)))
    fits = [
        fit_sspse(simulated(int(size), seed=seed)[1], prior_median=600).quantile([0.05, 0.5, 0.95])
        for seed, size in enumerate(sizes)
    ]
    lower, median, upper = np.transpose(fits)
    assert np.mean((lower <= sizes) & (sizes <= upper)) >= 0.82
    assert np.abs(np.log(median / sizes)).mean() < 0.8 * np.abs(np.log(600 / sizes)).mean()


@pytest.mark.parametrize(("median", "guess"), [(3600, 1200), (1200, 3600)])
def test_a_miss_under_a_prior_wrong_by_three_times_is_seldom_undoubted(median, guess):
    sizes = np.ceil(size_prior(300, median=median).quantile(np.linspace(0.02, 0.98, 30)))
    silent = 0
    for seed, size in enumerate(sizes):
        found = fit_sspse(simulated(int(size), seed=seed)[1], prior_median=guess).evidence
        silent += not (found.lower <= size <= found.upper or found.doubts)
    assert silent <= 1


def test_imputed_visibility_is_nearer_the_truth_than_reports_are():
    degrees, reports = simulated(noise=0.7)
    imputed = sspse_evidence(reports).visibility
    assert np.log(imputed / degrees).std() < 0.85 * np.log(reports / degrees).std()


def test_seeds_reports_and_a_wild_one_count_as_missing():
    reports, seeds = simulated()[1], np.arange(300) < 8
    reports[290] = np.nan
    before = fit_sspse(reports, seeds=seeds, prior_median=900).quantile(POINTS)
    reports[seeds], reports[290] = 5000, 10**6
    after = fit_sspse(reports, seeds=seeds, prior_median=900).quantile(POINTS)
    assert after == pytest.approx(before, rel=0.03)


def test_more_reporting_error_means_a_smaller_population():
    fit = fit_sspse(simulated(size=900)[1], prior_median=900)
    medians = [fit.prior.updated(each).quantile(0.5) for each in fit.survey.variants.values()]
    assert medians[0] > medians[1] > medians[2]


@every_model
def test_predicted_reports_fit_and_hold_no_small_count(model):
    table = sspse_evidence(simulated()[0], **model).predicted
    assert table.observed.sum() == pytest.approx(table.expected.sum()) == 300
    assert table.observed.min() >= 5
    assert (table.observed - table.expected).abs().sum() < 0.3 * 300


def test_the_likelihood_levels_off_and_bounds_the_size_below():
    evidence = sspse_evidence(simulated(size=30_000)[0], visibility=False).evidence
    assert np.ptp(evidence.likelihood.at(np.log([1e6, 1e9, 1e15]))) < 0.02
    assert 600 < evidence.lower < 30_000


@pytest.mark.parametrize(
    ("reports", "model", "doubt"),
    [
        (simulated(size=400)[1][::-1], {}, "rose"),
        (simulated()[1], {"visibility": False}, "face value"),
        (np.tile([2, 3, 999, 999], 75), {}, "codes such as 999"),
        (np.where(np.arange(300) % 3, np.nan, simulated()[1]), {}, "no usable"),
    ],
)
def test_broken_assumptions_are_doubted(reports, model, doubt):
    assert any(doubt in each for each in sspse_evidence(reports, **model).evidence.doubts)


@pytest.mark.parametrize(
    ("reports", "options", "reason"),
    [
        ([], {}, "Fewer than 10"),
        ([3, 8, 1], {}, "Fewer than 10"),
        ([np.nan] * 50, {}, "Fewer than 10"),
        ([7] * 50, {}, "same network size"),
        (range(50), {"order": [1] * 50}, "order of enrolment is unknown"),
        ([*range(50), 10**6], {"visibility": False}, "too large"),
    ],
)
def test_what_cannot_be_fitted_says_why(reports, options, reason):
    evidence = sspse_evidence(reports, **options).evidence
    assert evidence.likelihood is None
    assert reason in evidence.note


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degrees": [4, -1]}, "negative"),
        ({"degrees": ["many"]}, "must be numbers"),
        ({"order": [1, 2]}, "`order` has 2 values"),
        ({"order": [np.nan] * 20}, "has gaps"),
        ({"seeds": range(20)}, "true or false"),
        ({"error_model": "lognormal"}, "Did you mean 'log_normal'"),
        ({"level": 95}, "from 0.5 to below 1"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        fit_sspse(**{"degrees": range(20), "prior_median": 100, **options})


@given(
    reports=st.lists(
        st.one_of(st.integers(0, 30), st.integers(0, 3000), st.sampled_from([np.nan, 1e6, np.inf])),
        min_size=12,
        max_size=60,
    ),
    tied=st.integers(1, 20),
    model=st.sampled_from(MODELS),
)
def test_any_reports_give_a_possible_size_or_a_reason(reports, tied, model):
    n = len(reports)
    found = fit_sspse(reports, order=np.arange(n) // tied, prior_median=200, **model).evidence
    assert found.note
    assert found.likelihood is None or n <= found.lower < found.estimate < found.upper < np.inf


@every_model
def test_a_hundred_thousand_respondents_need_little_memory(model):
    degrees = simulated(size=200_000, n=100_000)[0]
    tracemalloc.start()
    evidence = fit_sspse(degrees, prior_median=300_000, **model).evidence
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert evidence.estimate == pytest.approx(200_000, rel=0.35)
