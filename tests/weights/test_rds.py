import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from hiddenpop.errors import InputError
from hiddenpop.weights.rds import rds_sample, successive_sampling_weights
from hiddenpop.weights.rds_bootstrap import neighbourhood_counts, tree_counts
from hiddenpop.weights.rds_tree import GAP_SHARE, LEAST_SHARE, REACH, Tree

FAMILY = np.array([-1, -1, 0, 0, 0, 2, 2, 1])


def test_successive_sampling_weights_match_a_long_simulation_in_r(reference):
    datasets = json.loads((reference / "expected/rds.json").read_text())["datasets"]
    expected = datasets["fauxmadrona"]["gile_ss_weights"]
    counts, weights = expected["n_by_degree"], expected["precise"][0]["weight_by_degree"]
    degrees = np.repeat(list(counts), list(counts.values()))
    ours = successive_sampling_weights(degrees.astype(float), population_size=1000)
    assert ours == pytest.approx([weights[degree] for degree in degrees], rel=0.005)


@given(st.lists(st.floats(1, 1e5), min_size=1, max_size=30), st.floats(0, 1e9))
def test_weights_add_up_to_the_population(degrees, outside):
    size = len(degrees) + outside
    weights = successive_sampling_weights(np.array(degrees), population_size=size)
    assert weights.sum() == pytest.approx(size)
    assert weights.min() >= 1


@given(st.integers(2, 40), st.integers(0, 10**6))
def test_the_covariance_is_the_sum_over_every_pair(n, seed):
    rng = np.random.default_rng(seed)
    shuffle = rng.permutation(n)
    recruiter = np.append(np.argsort(shuffle), -1)[rng.integers(-1, np.arange(n))[shuffle]]
    degrees = rng.integers(1, 30, n)
    sample = rds_sample(recruiter, degrees, population_size=3 * n)
    values, weights = rng.normal(size=(n, 2)), sample.weights

    kernel = REACH ** shortest_path(recruiter[:, None] == np.arange(n), directed=False)
    centred = values - np.average(values, axis=0, weights=weights)

    def over_pairs(factors):
        terms = factors[:, None] * centred
        total = terms.T @ kernel @ terms / (1 - kernel.mean())
        raised = np.sqrt(np.maximum(LEAST_SHARE * (terms**2).sum(axis=0) / np.diag(total), 1))
        return total * np.outer(raised, raised)

    finite = over_pairs(np.sqrt(weights * (weights - 1)))
    assert sample.sampling.covariance(values) == pytest.approx(finite)
    gap = weights.sum() * np.average(centred, axis=0, weights=1 / degrees)
    expected = over_pairs(weights) + GAP_SHARE**2 * np.outer(gap, gap)
    assert sample.covariance(values) == pytest.approx(expected)
    everybody = sample.domain_variances(values, np.zeros(n, dtype=int), 1)
    assert everybody[0] == pytest.approx(np.diag(expected))
    fitted = kernel - kernel.mean(axis=0)
    freedom = np.trace(fitted) ** 2 / np.trace(fitted @ fitted)
    assert sample.degrees_of_freedom == pytest.approx(freedom)


def test_a_domain_within_one_chain_keeps_an_unbiased_variance():
    recruiter = np.maximum(np.arange(200) // 2 - 4, -1)
    recruiter[:8] = -1
    sample = rds_sample(recruiter, np.ones(200))
    inside = Tree(recruiter).ancestor_sums(1.0 * (np.arange(200) == 0), 1.0) > 0
    values = np.random.default_rng(0).normal(size=(200, 4000))
    values -= values[inside].mean(axis=0)
    variances = sample.domain_variances(values, inside - 1, 1)
    assert variances.mean() == pytest.approx(inside.sum(), rel=0.05)


def test_the_tree_bootstrap_resamples_the_recruits_of_every_copy():
    counts = tree_counts(Tree(FAMILY), 4000, np.random.default_rng(0))
    assert (counts[:2].sum(axis=0) == 2).all()
    assert (counts[2:5].sum(axis=0) == 3 * counts[0]).all()
    assert (counts[5:7].sum(axis=0) == 2 * counts[2]).all()
    assert counts.mean(axis=1) == pytest.approx(np.ones(8), abs=0.07)


def test_the_neighbourhood_bootstrap_keeps_siblings_together():
    counts = neighbourhood_counts(Tree(FAMILY), 4000, np.random.default_rng(0))
    assert (counts[2] == counts[4]).all()
    assert (counts[[0, 1, 2, 5, 7]].sum(axis=0) == 5).all()
    assert counts.mean(axis=1) == pytest.approx(np.ones(8), abs=0.07)


@pytest.mark.parametrize("interval", ["linearised", "tree", "neighbourhood"])
def test_seeds_alone_have_the_variance_of_a_simple_random_sample(interval):
    values = np.random.default_rng(0).normal(size=(200, 1))
    sample = rds_sample(np.full(200, -1), np.ones(200), interval=interval, replicates=4000, rng=0)
    assert sample.covariance(values)[0, 0] == pytest.approx(200 * values.var(ddof=1), rel=0.07)


@pytest.mark.parametrize(
    ("recruiter", "degrees", "options", "message"),
    [
        ([1, 2, 0], [2, 2, 2], {}, "cycle"),
        ([0], [2], {}, "cycle"),
        ([-1, 5], [2, 2], {}, "row position"),
        ([-1, 0], [2, 0], {}, "network size above 0"),
        ([-1, 0], [2], {}, "each respondent"),
        ([-1, 0], [2, 2], {"population_size": 1}, "larger population size"),
        ([-1, 0], [2, 2], {"interval": "trees"}, "Did you mean 'tree'"),
        ([-1, 0], [2, 2], {"interval": "tree", "replicates": 10**8}, "at most"),
    ],
)
def test_mistakes_get_a_plain_message(recruiter, degrees, options, message):
    with pytest.raises(InputError, match=message):
        rds_sample(np.array(recruiter), np.array(degrees), **options)
