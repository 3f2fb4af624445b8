import json

import numpy as np
import pandas as pd
import pytest

from hiddenpop.errors import InputError
from hiddenpop.indicators.means import joint_means
from hiddenpop.simulate.convenience import COVARIATES, simulate_convenience
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.propensity import average, convenience_weights

METHODS = ["calibration", "likelihood", "equations"]
STUDY = simulate_convenience(rng=3)


def weigh(sample=STUDY.sample, other=STUDY.reference, weights=20.0, **options):
    design = probability_sample(np.broadcast_to(weights, len(other)))
    return convenience_weights(sample, other, design, **{"covariates": COVARIATES} | options)


@pytest.mark.parametrize(
    ("method", "call"), [("likelihood", "ipw_mle"), ("equations", "ipw_gee_h1")]
)
def test_propensity_weights_match_nonprobsvy(reference, method, call):
    types = dict.fromkeys(["region", "nace", "size"], "category")
    admin, jvs = (
        pd.read_csv(reference / f"data/surveys/nonprob_{name}.csv", dtype=types)
        for name in ("admin", "jvs")
    )
    expected = json.loads((reference / "expected/nonprobability.json").read_text())["results"]
    weights = weigh(
        admin, jvs, jvs["weight"], covariates=[*types, "private"], method=method
    ).weights
    assert weights.sum() == pytest.approx(expected["N_hat"]["value"])
    assert np.average(admin["single_shift"], weights=weights) == pytest.approx(
        expected[call]["value"]["hajek_computed_here"], abs=1e-6
    )


def test_a_calibrated_covariate_has_the_references_mean_and_error():
    found = joint_means(weigh(), STUDY.sample[["x2"]].to_numpy())
    assert found.estimate[0] == pytest.approx(STUDY.reference["x2"].mean())
    assert found.covariance[0, 0] == pytest.approx(STUDY.reference["x2"].sem() ** 2)


@pytest.mark.parametrize("method", METHODS)
def test_the_covariance_of_a_total_is_the_jackknifes_over_both_samples(method):
    study = simulate_convenience(3000, sample_size=600, reference_size=120, rng=4)
    sample, other = study.sample.iloc[::4], study.reference
    values = sample["indicator:x7"].to_numpy()

    def total(own, others):
        weights = 600 / len(others)
        found = weigh(
            sample.iloc[own], other.iloc[others], weights, method=method, covariates=["x3"]
        )
        return found.weights @ values[own]

    own, others = np.arange(len(sample)), np.arange(len(other))
    from_own = [total(np.delete(own, row), others) for row in own]
    from_other = [total(own, np.delete(others, row)) for row in others]
    jackknife = sum((len(each) - 1) * np.var(each) for each in (from_own, from_other))
    found = weigh(sample, other, 5.0, method=method, covariates=["x3"])
    assert found.covariance(values[:, None])[0, 0] == pytest.approx(jackknife, rel=0.08)


@pytest.mark.parametrize("method", METHODS)
def test_reference_weights_that_count_nobody_give_the_limit_for_a_large_population(method):
    tiny, huge = (weigh(weights=scale, method=method).weights / scale for scale in (0.01, 1e7))
    assert tiny == pytest.approx(huge, rel=1e-4)


def test_averaged_weights_add_the_spread_between_imputations():
    members = [weigh(covariates=names) for names in (["x1"], ["x2"], ["x3"])]
    values = STUDY.sample[["indicator:x7"]].to_numpy()
    totals = [member.weights @ values[:, 0] for member in members]
    within = np.mean([member.covariance(values) for member in members])
    assert average(members).weights @ values[:, 0] == pytest.approx(np.mean(totals))
    assert average(members).covariance(values)[0, 0] == pytest.approx(
        within + 4 / 3 * np.var(totals, ddof=1)
    )


def test_a_category_that_no_volunteer_is_in_is_named():
    with pytest.raises(InputError, match="Only the reference has people whose 'x1' is 1"):
        weigh(STUDY.sample.query("x1 != '1'"))
    misspelt = STUDY.sample.assign(x1=STUDY.sample["x1"].cat.rename_categories({"2": "two"}))
    with pytest.raises(InputError, match=r"whose 'x1' is 2.*spell it alike"):
        weigh(misspelt)


def test_perfect_separation_names_the_column():
    with pytest.raises(InputError, match=r"x2.*perfect separation"):
        weigh(
            STUDY.sample.query("x2 > 2.5"),
            STUDY.reference.query("x2 < 2.5"),
            covariates=["x2", "x3"],
        )


def test_a_mean_that_no_weights_can_reach_names_the_column():
    with pytest.raises(InputError, match="differ most in 'x2'"):
        weigh(STUDY.sample.query("x2 > 3"), covariates=["x2", "x3"])
