"""Every entry of what R's survey package computes on the California schools data."""

import json

import numpy as np
import pandas as pd
import pytest

from hiddenpop.covariates import design_matrix
from hiddenpop.errors import InputError
from hiddenpop.indicators.association import rao_scott
from hiddenpop.indicators.means import domain_means, joint_means, share_interval
from hiddenpop.weights.adjustments import trim
from hiddenpop.weights.calibration import calibrate
from hiddenpop.weights.margins import poststratify, rake
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.replicates import replicate_sample

DESIGNS = {
    "strat_fpc": ("apistrat", {"strata": "stype", "population_sizes": "fpc"}),
    "strat_nofpc": ("apistrat", {"strata": "stype"}),
    "clus_fpc": ("apiclus1", {"clusters": "dnum", "population_sizes": "fpc"}),
    "clus_nofpc": ("apiclus1", {"clusters": "dnum"}),
    "stratclus_nofpc": ("apistrat", {"strata": "stype", "clusters": "dnum"}),
}
ADJUSTED = ["clus_fpc", "clus_nofpc", "strat_fpc"]
MARGINS = {"stype": {"E": 4421, "H": 755, "M": 1018}, "sch.wide": {"No": 1072, "Yes": 5122}}
TOTALS = [6194, 755, 1018, 3914069]


def close(expected, rel=1e-6):
    return pytest.approx(np.array(expected), rel=rel)


@pytest.fixture(scope="module")
def load(reference):
    results = json.loads((reference / "expected/survey_design.json").read_text())["results"]

    def load(name):
        file, columns = DESIGNS[name]
        data = pd.read_csv(reference / f"data/surveys/{file}.csv")
        data["met"] = data["sch.wide"] == "Yes"
        sample = probability_sample(data["pw"], **{k: data[v] for k, v in columns.items()})
        return data, sample, lambda entry: results[f"{name}.{entry}"]["value"]

    return load


def numbers(data, *columns):
    return data[list(columns)].to_numpy(float)


def everyone(data):
    return np.zeros(len(data), int), 1


def total(sample, data):
    values = numbers(data, "enroll")
    return np.r_[sample.weights @ values, sample.covariance(values)[0] ** 0.5]


def mean(sample, data):
    means = joint_means(sample, numbers(data, "api00"))
    return np.r_[means.estimate, means.covariance[0] ** 0.5]


def pair(entry, name):
    return [entry["est"][name], entry["se"][name]]


def linear(sample, data, **options):
    matrix = design_matrix(data[["stype", "api99"]]).matrix
    return calibrate(sample, matrix, TOTALS, **{"method": "linear"} | options)


def jackknife(data, sample, **options):
    """Delete-one-cluster replicates, built from their definition."""
    cluster, stratum = sample.clusters
    sizes = np.bincount(stratum)[stratum]
    factors = np.where(stratum[cluster, None] == stratum, sizes / (sizes - 1), 1.0)
    factors[np.arange(len(data)), cluster] = 0
    scale = sample.stages[0].share[stratum] * (sizes - 1) / sizes
    return replicate_sample(data["pw"], factors * numbers(data, "pw"), scale=scale, **options)


@pytest.mark.parametrize("name", DESIGNS)
def test_means_totals_and_design_effects(load, name):
    data, sample, r = load(name)
    assert sample.degrees_of_freedom == r("degf")
    assert total(sample, data) == close(pair(r("total"), "enroll"))
    means = domain_means(sample, numbers(data, "api00", "met"), *everyone(data))
    for ours, key in ((means.estimate, "est"), (means.se, "se"), (means.design_effect, "deff")):
        theirs = r("mean_deff_replace")[key]
        assert ours[0] == close([theirs["api00"], theirs["sch.wideYes"]])
    without_replacement = means.design_effect[0, 0] / (1 - len(data) / data["pw"].sum())
    assert without_replacement == close(r("mean")["deff"]["api00"])


@pytest.mark.parametrize("name", DESIGNS)
def test_domains_and_logit_intervals(load, name):
    data, sample, r = load(name)
    domains = (data["awards"] == "Yes").to_numpy(int)
    means = domain_means(sample, numbers(data, "api00", "met"), domains, 2)
    assert means.estimate[:, 0] == close([row["api00"] for row in r("domain_mean")])
    assert means.se[:, 0] == close([row["se"] for row in r("domain_mean")])
    variances = sample.domain_variances(numbers(data, "enroll"), domains, 2)
    assert variances[:, 0] ** 0.5 == close([row["se"] for row in r("domain_total")])
    freedom = sample.domain_degrees_of_freedom(domains, 2)[0]
    assert freedom == r("domain_degf")

    def interval(means, freedom):
        at = [each[0, -1] for each in (means.estimate, means.se, means.effective_n)]
        return np.array(share_interval(*at, level=0.95, degrees_of_freedom=freedom))

    assert interval(means, freedom) == close(r("domain_ciprop")["ci"])
    whole = domain_means(sample, numbers(data, "met"), *everyone(data))
    for entry in ("ciprop_logit", "ciprop_xlogit"):
        assert interval(whole, sample.degrees_of_freedom) == close(r(entry)["ci"])


@pytest.mark.parametrize("name", DESIGNS)
def test_rao_scott(load, name):
    data, sample, r = load(name)
    test = rao_scott(sample, data["sch.wide"], data["stype"])
    second, first = r("chisq_F"), r("chisq_Chisq")
    ours = [test.statistic, test.numerator_df, test.denominator_df, test.p_value]
    assert ours == close([second["statistic"], *second["df"], second["p"]])
    assert [test.chi_square, test.first_order_p_value] == close([first["statistic"], first["p"]])


@pytest.mark.parametrize("about_mean", [True, False])
@pytest.mark.parametrize("name", DESIGNS)
def test_jackknife(load, name, about_mean):
    data, sample, r = load(name)
    replicated = jackknife(data, sample, about_mean=about_mean)
    assert replicated.degrees_of_freedom == r("degf")
    variance = replicated.mean_variances(numbers(data, "api00"), *everyone(data))
    assert variance[0, 0] ** 0.5 == close(r(f"jackknife_mse_{str(not about_mean).upper()}")["se"])
    assert total(replicated, data) == close(pair(r("total"), "enroll"))


@pytest.mark.parametrize("name", ADJUSTED)
def test_adjusted_weights(load, name):
    data, sample, r = load(name)
    bounds = (0.965, 1.04) if name == "strat_fpc" else (0.7, 1.7)
    adjusted = {
        "poststratify": poststratify(sample, data, "sch.wide", MARGINS["sch.wide"]),
        "poststratify_stype": poststratify(sample, data, "stype", MARGINS["stype"]),
        "calibrate_raking_margins": rake(sample, data, MARGINS),
        "calibrate_linear": linear(sample, data),
        "calibrate_linear_bounds": linear(sample, data, bounds=bounds),
        "calibrate_logit_bounds": linear(sample, data, bounds=bounds, method="logit"),
    }
    # R's rake() regresses on the margins without weights, so its errors agree only with
    # equal weights. Its calibrate() is the definition used here.
    if name != "strat_fpc":
        adjusted["rake_tight"] = adjusted["calibrate_raking_margins"]
    for entry, ours in adjusted.items():
        assert mean(ours, data) == close(pair(r(entry)["mean_api00"], "api00")), entry
        assert total(ours, data) == close(pair(r(entry)["total_enroll"], "enroll")), entry
        assert [ours.weights.min(), ours.weights.max()] == close(r(entry)["weight_range"]), entry


def test_bounds_that_r_finds_too_tight_are_refused(load):
    data, sample, _ = load("strat_fpc")
    with pytest.raises(InputError, match="widen any bounds"):
        linear(sample, data, bounds=(0.98, 1.02))


def test_replicates_are_calibrated_anew(load):
    data, sample, r = load("clus_fpc")
    replicated = jackknife(data, sample, about_mean=True)
    again = replicated.repeat(lambda each: linear(each, data))
    assert mean(again, data) == close(pair(r("jk1_recalibrated"), "api00"))
    again = replicated.repeat(lambda each: rake(each, data, MARGINS))
    assert mean(again, data) == close(pair(r("jk1_raked"), "api00"))


def test_trimming_is_near_r_which_shares_the_excess_equally(load):
    data, sample, r = load("clus_fpc")
    usual = 6194 / len(data)
    trimmed = trim(linear(sample, data), cap=45 / usual, floor=20 / usual)
    assert trimmed.weights.max() == close(45)
    estimate, se = pair(r("trim_strict_TRUE")["mean_api00"], "api00")
    assert mean(trimmed, data)[0] == pytest.approx(estimate, abs=se / 10)
    assert mean(trimmed, data)[1] == close(se, rel=0.02)
