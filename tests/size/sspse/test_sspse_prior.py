import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.errors import InputError
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.sspse.posterior import with_prior
from hiddenpop.size.sspse.prior import size_prior


def test_priors_match_the_r_package(reference):
    for case in json.loads((reference / "expected/sspse.json").read_text())["priors"]:
        n, expected = case["n"], list(case["quantiles"].values())
        points = [0.05, 0.25, 0.5, 0.75, 0.95]
        prior = size_prior(n, median=case["median"], max_size=case["maxN"])
        assert prior.quantile(points) == pytest.approx(expected, rel=0.002, abs=1)
        own_cut_off = size_prior(n, median=case["median"])
        assert own_cut_off.quantile(points) == pytest.approx(expected, rel=0.1)
        for name in ("mean", "mode", "quartiles"):
            prior = size_prior(n, max_size=case["maxN"], **{name: case["reported"][name]})
            assert prior.quantile(points) == pytest.approx(expected, rel=0.02)


@given(n=st.integers(1, 100_000), ratio=st.floats(1.001, 1e5))
def test_prior_has_the_median_asked_for_and_ends_at_a_hundredth_of_its_peak(n, ratio):
    prior = size_prior(n, median=n * ratio)
    density = prior.density / np.exp(prior.log_size)
    assert prior.quantile(0.5) == pytest.approx(n * ratio, rel=1e-3)
    assert prior.quantile(0) >= n
    assert density[-1] / density.max() == pytest.approx(0.01, rel=0.01)


@pytest.mark.parametrize(
    ("guess", "message"),
    [
        ({"median": 300}, "above the 300 people"),
        ({"median": np.nan}, "must be a number"),
        ({}, "exactly one"),
        ({"median": 900, "mean": 900}, "exactly one"),
        ({"median": 900, "max_size": 800}, "largest possible size"),
        ({"quartiles": (2000, 1000)}, "lower one first"),
        ({"quartiles": (400, 4e6)}, "closer together"),
    ],
)
def test_impossible_priors_are_explained(guess, message):
    with pytest.raises(InputError, match=message):
        size_prior(300, **guess)


def posterior_for(centre, spread, seen=100):
    log_size = np.linspace(3, 11, 2001)
    prior = SizeDistribution.from_log_density(log_size, -0.5 * ((log_size - 7) / 0.5) ** 2)
    evidence = Evidence(method="any", likelihood=Likelihood.normal(centre, spread), seen=seen)
    return with_prior(evidence, prior, level=0.95)


def test_posterior_and_divergence_match_the_normal_formulas():
    found, spread = posterior_for(7.2, 0.5), 0.5 / np.sqrt(2)
    figures = [found.evidence.lower, found.evidence.estimate, found.evidence.upper]
    assert np.log(figures) == pytest.approx(7.1 + spread * np.array([-1.96, 0, 1.96]), abs=1e-3)
    assert found.divergence == pytest.approx(0.5 * (np.log(2) - 0.5 + 0.2**2), abs=1e-3)
    assert not found.evidence.doubts


@pytest.mark.parametrize(
    ("centre", "spread", "seen", "doubt"),
    [
        (7, 5, 100, "experts' guess"),
        (5.8, 0.2, 100, "far fewer"),
        (8.5, 0.3, 100, "may be larger"),
        (6, 0.2, 700, "barely above"),
    ],
)
def test_each_kind_of_weak_result_is_doubted(centre, spread, seen, doubt):
    evidence = posterior_for(centre, spread, seen).evidence
    assert [doubt in each for each in evidence.doubts] == [True]
    assert evidence.lower >= seen


def test_a_prior_wholly_below_the_people_seen_gives_a_reason():
    evidence = posterior_for(7, 1, seen=10**6).evidence
    assert np.isnan(evidence.estimate)
    assert "More people were seen" in evidence.note
