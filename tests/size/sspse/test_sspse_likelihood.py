import json
import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pytest
from scipy import special, stats

from hiddenpop.size.sspse.laplace import integrate
from hiddenpop.size.sspse.models import PlainModel, VisibilityModel
from hiddenpop.size.sspse.sample import Sample, tabulate

GRID = np.arange(1.0, 41)


@dataclass
class Known:
    """A model with nothing to estimate."""

    grid: np.ndarray
    chances: np.ndarray
    prior_sd = np.zeros(0)

    def visibilities(self, share):
        return np.tile(self.grid, (len(share), 1))

    def table(self, parameters, share, size, classes):
        rows = self.chances[classes]
        return np.broadcast_to(rows, parameters.shape[:-1] + rows.shape)


def known(shares, errors):
    return Known(GRID, np.vstack([errors * shares, shares]))


def log_likelihood(counts, model, sizes):
    sizes = np.array(sizes, dtype=float)
    return integrate(counts, model, np.zeros(len(sizes)), sizes).log_likelihood


@pytest.mark.parametrize("kind", ["plain", "with_error"])
def test_saddlepoint_matches_exact_integration(reference, kind):
    for case in json.loads((reference / "expected/sspse_likelihood.json").read_text())["cases"]:
        shares = special.softmax(
            GRID * math.log(case["lambda"]) - case["nu"] * special.gammaln(GRID + 1)
        )
        errors = {
            "plain": np.equal.outer(case["visibilities"], GRID),
            "with_error": np.exp(-2 * np.log(np.divide.outer(case["reports"], GRID)) ** 2),
        }[kind]
        sizes, exact = zip(*((row["N"], row[kind]) for row in case["log_likelihood"]), strict=True)
        found = log_likelihood(np.eye(len(errors), len(errors) + 1), known(shares, errors), sizes)
        assert found == pytest.approx(exact, abs=0.02)


def test_ties_give_the_mean_over_every_order():
    shares = special.softmax(-0.15 * GRID)
    early, late = [25, 9, 14, 30], [3, 12, 6, 2]
    counts = tabulate(np.repeat([0, 1], 4), np.array(early + late) - 1, 41)
    orders = np.array([a + b for a in permutations(early) for b in permutations(late)])
    still_to_come = np.cumsum(orders[:, ::-1], axis=1)
    unseen_total = np.ones(1)
    for unseen in range(21):
        if unseen in (0, 2, 20):
            totals = np.arange(len(unseen_total))
            chance = (1 / (still_to_come[..., None] + totals)).prod(axis=1) @ unseen_total
            drawn = np.prod(orders[0] * shares[orders[0] - 1]) * math.perm(8 + unseen, 8)
            found = log_likelihood(counts, known(shares, np.eye(40)), [8 + unseen])
            assert found == pytest.approx(math.log(drawn * chance.mean()), abs=0.03)
        unseen_total = np.convolve(unseen_total, np.append(0, shares))


def successive_sample(size, n, rng):
    degrees = 1.0 + rng.negative_binomial(3, 0.25, size)
    return degrees[np.argsort(rng.exponential(size=size) / degrees)[:n]]


def test_one_large_tie_matches_quadrature_even_in_a_census():
    degrees = np.minimum(successive_sample(400, 300, np.random.default_rng(0)), 40).astype(int)
    shares, sizes = special.softmax(-0.1 * GRID), np.array([300, 303, 330, 3000])
    log_time = np.linspace(-8, 4, 3000)
    exposure = np.exp(log_time)[:, None] * degrees
    everyone = np.log(-np.expm1(-exposure) * shares[degrees - 1]).sum(axis=1)
    last = np.log(np.sum(exposure * np.exp(-exposure) / -np.expm1(-exposure), axis=1))
    unseen = np.log(np.exp(-np.exp(log_time)[:, None] * GRID) @ shares)
    exact = special.logsumexp(everyone + last + (sizes[:, None] - 300) * unseen, axis=1)
    exact += math.log(log_time[1] - log_time[0])
    exact += [math.log(math.comb(size, 300)) for size in sizes]
    counts = tabulate(np.zeros(300, dtype=int), degrees - 1, 41)
    found = log_likelihood(counts, known(shares, np.eye(40)), sizes)
    assert found == pytest.approx(exact, abs=0.02)


@dataclass
class Pinned:
    """A model held at given parameters, one row for each member of the batch."""

    model: object
    draws: np.ndarray
    prior_sd = np.zeros(0)

    def visibilities(self, rows):
        return self.model.visibilities(np.full(len(rows), 0.4))

    def table(self, parameters, rows, size, classes):
        table = self.model.table(self.draws[rows], np.full(len(rows), 0.4), size, classes)
        return np.broadcast_to(table, parameters.shape[:-2] + table.shape)


@pytest.mark.parametrize("size", [170.0, 300.0, 5000.0])
@pytest.mark.parametrize("kind", ["plain", "log_normal", "cmp"])
def test_laplace_matches_importance_sampling(kind, size):
    rng = np.random.default_rng(1)
    sample = Sample.checked(successive_sample(300, 150, rng), None, None)
    if kind == "plain":
        model = PlainModel.for_answers(sample.answers)
    else:
        model = VisibilityModel.for_answers(sample.answers, kind)
    counts = tabulate(sample.blocks(8), sample.classes(model.edges), len(model.edges))
    laplace = integrate(counts, model, np.array([0.4]), np.array([size]))

    centre, shape, count = laplace.parameters[0], 0.03 * np.eye(2), 512
    for _ in range(2):
        proposal = stats.multivariate_t(centre, shape, df=6)
        draws = proposal.rvs(count, random_state=rng)
        at_draws = integrate(counts, Pinned(model, draws), np.arange(count), np.full(count, size))
        log_prior = stats.norm.logpdf(draws, scale=model.prior_sd).sum(axis=1)
        log_weights = at_draws.log_likelihood + log_prior - proposal.logpdf(draws)
        weights = special.softmax(log_weights)
        centre, shape = weights @ draws, np.cov(draws.T, aweights=weights)
    sampled = special.logsumexp(log_weights) - math.log(count)
    assert laplace.log_likelihood[0] == pytest.approx(sampled, abs=0.06)
