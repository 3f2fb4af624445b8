import numpy as np
import pandas as pd
import pytest
from scipy import signal

from hiddenpop.size.captures.chains import convergence
from hiddenpop.size.captures.latent_class import fit_latent_class
from hiddenpop.size.captures.table import CaptureTable, tabulate
from hiddenpop.size.distribution import SizeDistribution


def test_kosovo_matches_a_long_run_of_lcmcr_and_so_does_its_likelihood(reference):
    frame = pd.read_csv(reference / "data/captures/kosovo.csv")
    fit = fit_latent_class(tabulate(frame.iloc[:, :4], frame.freq), rng=11)
    curve = fit.likelihood()
    flat_prior = SizeDistribution.from_log_density(curve.log_size, curve.log_likelihood)
    for found in (np.quantile(fit.draws, [0.5, 0.025, 0.975]), flat_prior.summary(0.95)):
        assert found == pytest.approx([10_422, 9_035, 13_802], rel=0.03)
    assert fit.effective_draws > 1000
    assert fit.r_hat < 1.05


def test_a_tiny_table_matches_importance_sampling_from_the_prior():
    table = CaptureTable(tuple("abc"), np.array([0.0, 3, 2, 1, 2, 0, 1, 1]))
    rng, count = np.random.default_rng(0), 100_000
    concentration = np.maximum(rng.gamma(0.25, 4, (count, 1)), 1e-12)
    left = np.cumprod(rng.random((count, 9)) ** (1 / concentration), axis=1)
    shares = -np.diff(left, prepend=1, append=0)
    chances = rng.random((count, 10, 3))
    by_class = np.exp(np.log(chances / (1 - chances)) @ table.cells.T)
    cells = np.einsum("dk,dkc->dc", shares * (1 - chances).prod(axis=2), by_class)
    weights = np.exp(np.log(cells / (1 - cells[:, :1])) @ table.counts)
    unseen = rng.negative_binomial(table.seen, 1 - cells[:, 0])
    draws = fit_latent_class(table, rng=1).draws - table.seen
    for cut in (0, 2, 5, 12):
        expected = np.average(unseen <= cut, weights=weights)
        assert (draws <= cut).mean() == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_effective_draws_follow_the_formula_for_an_autoregression(correlation):
    noise = np.random.default_rng(0).normal(size=(4000, 8))
    effective, r_hat = convergence(signal.lfilter([1], [1, -correlation], noise, axis=0))
    assert effective == pytest.approx(noise.size * (1 - correlation) / (1 + correlation), rel=0.15)
    assert r_hat < 1.01


def test_chains_that_disagree_are_caught():
    effective, r_hat = convergence(np.random.default_rng(0).normal([0, 0, 0, 3], size=(500, 4)))
    assert r_hat > 1.2
    assert effective < 50
