import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hiddenpop.errors import InputError
from hiddenpop.simulate.captures import simulate_captures
from hiddenpop.size.captures.estimate import capture_recapture
from hiddenpop.size.captures.table import membership

TWO = [[1, 0], [0, 1], [1, 1]]
tables = st.sampled_from([3, 7, 15]).flatmap(
    lambda cells: st.lists(st.sampled_from([0, 0, 1, 3, 40, 10**6]), min_size=cells, max_size=cells)
)


def figures(result):
    return np.array([(one.estimate, one.lower, one.upper) for one in result.evidence])


def quick(counts, **options):
    cells = membership(len(counts).bit_length())[1:]
    return capture_recapture(cells, counts, latent_class=False, **options)


def test_two_lists_give_petersen_chapman_and_the_hypergeometric_interval():
    petersen, chapman = capture_recapture(TWO, [467 - 54, 450 - 54, 54]).evidence
    assert petersen.estimate == pytest.approx(3891.7, abs=0.05)
    assert chapman.estimate == pytest.approx(468 * 451 / 55 - 1)
    sizes = np.arange(863, 9000)
    curve = stats.hypergeom.logpmf(54, sizes, 467, 450)
    inside = sizes[curve > curve.max() - 1.9207]
    assert petersen.sampling_interval == pytest.approx(inside[[0, -1]], abs=2)
    assert (petersen.seen, petersen.counts, chapman.counts) == (863, True, False)


def test_no_overlap_gives_the_size_at_which_that_has_a_chance_of_one_in_forty():
    (bound,) = capture_recapture(TWO, [120, 80, 0]).evidence
    assert stats.hypergeom.pmf(0, round(bound.lower), 120, 80) == pytest.approx(0.025, rel=0.02)
    assert np.isnan([bound.estimate, bound.upper]).all()
    assert bound.needs_prior
    assert bound.likelihood.at(np.log(1e9)) == pytest.approx(0, abs=0.01)


def test_only_the_average_counts_among_the_models_of_one_table():
    lists = simulate_captures(3000, [0.3, 0.25, 0.2], rng=0)
    evidence = capture_recapture(lists.people(), rng=0).evidence
    labels = ["average", "hierarchical_average", "best_bic", "independence", "latent_class"]
    assert [(one.label, one.counts) for one in evidence] == [(x, x == "average") for x in labels]
    for one in evidence:
        assert one.lower < 3000 < one.upper
        assert (one.method, one.seen, one.doubts) == ("capture_recapture", lists.counts.sum(), ())


@pytest.mark.parametrize("odds_ratios", [None, {(0, 1): 2}])
def test_the_default_interval_holds_under_mild_heterogeneity(odds_ratios):
    options = {"heterogeneity": 0.5, "odds_ratios": odds_ratios}
    tables = (simulate_captures(4000, [0.2, 0.15, 0.1], rng=seed, **options) for seed in range(40))
    found = [quick(table.counts).evidence[0] for table in tables]
    assert np.mean([each.lower < 4000 < each.upper for each in found]) >= 0.85


def test_long_lists_keep_a_narrow_sampling_interval():
    found = quick(simulate_captures(400_000, [0.3, 0.25, 0.2], rng=0).counts).evidence[0]
    assert found.sampling_lower < 400_000 < found.sampling_upper < 1.04 * found.sampling_lower


@pytest.mark.parametrize("count", [3, 6])
def test_the_order_of_rows_and_lists_changes_nothing(count):
    people = pd.DataFrame(simulate_captures(400, [0.2] * count, rng=2, heterogeneity=0.7).people())
    shuffled = people.sample(frac=1, random_state=0).iloc[:, ::-1]
    first, second = (capture_recapture(frame, rng=5) for frame in (people, shuffled))
    np.testing.assert_array_equal(figures(first), figures(second))
    pd.testing.assert_frame_equal(first.models, second.models)
    pd.testing.assert_frame_equal(first.dependence, second.dependence)


@given(tables)
def test_any_table_gives_finite_sizes_above_the_people_seen_or_a_reason(counts):
    result = quick(counts)
    for one in result.evidence:
        assert one.note or one.estimate >= sum(counts)
        if one.likelihood:
            assert np.isfinite(one.likelihood.log_likelihood).all()
            assert (np.diff(one.likelihood.log_size) > 0).all()
    every = np.vstack([figures(result), result.models[["estimate", "lower", "upper"]]])
    assert not np.isinf(every).any()
    assert not (every < sum(counts) * (1 - 1e-9)).any()
    assert not (every[:, 1] > every[:, 2]).any()
    assert (result.models.estimate.notna() | (result.models.note != "")).all()
    assert not np.isinf(result.dependence[["odds_ratio", "upper"]].to_numpy(float)).any()


def test_empty_lists_copies_and_rows_on_no_list_are_left_out_with_a_note():
    frame = pd.DataFrame({"a": [1, 0, 1, 0], "b": [0, 1, 1, 0], "none": 0, "copy": [1, 0, 1, 0]})
    result = capture_recapture(frame, [80, 30, 20, 7])
    assert result.evidence[0].estimate == 100 * 50 / 20
    for words in ("'none' is empty", "'copy' is the same as 'a'", "on no list"):
        assert words in result.evidence[0].note


def test_two_identical_lists_give_a_reason():
    (only,) = capture_recapture([[1, 1]] * 30).evidence
    assert (only.likelihood, only.seen) == (None, 30)
    assert "two different lists" in only.note


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([50, 40, 3], "Fewer than ten"),
        ([50, 0, 40], "Everyone seen is on"),
        ([200, 150, 14, 100, 2, 3, 1], "-fold"),
        ([300, 300, 60, 300, 60, 60, 24], "hard for every list"),
        ([300, 300, 0, 300, 60, 60, 40], "gives no size"),
    ],
)
def test_weak_tables_raise_doubts(counts, words):
    assert words in " ".join(quick(counts).evidence[0].doubts)


def test_dependence_is_the_odds_ratio_among_those_on_another_list():
    pair = quick([500, 300, 90, 100, 20, 10, 8], lists=["a", "b", "c"]).dependence.iloc[0]
    assert (pair["first"], pair.second, pair.overlap) == ("a", "b", 98)
    ratio, spread = 100.5 * 8.5 / (20.5 * 10.5), np.sqrt(1 / 100.5 + 1 / 8.5 + 1 / 20.5 + 1 / 10.5)
    assert (pair.odds_ratio, pair.upper) == pytest.approx(
        (ratio, ratio * np.exp(1.96 * spread)), 1e-4
    )


def test_twelve_lists_give_a_result():
    lists = simulate_captures(5000, [0.15] * 12, rng=0, odds_ratios={(0, 11): 3})
    average = capture_recapture(lists.histories, lists.counts, latent_class=False).evidence[0]
    assert average.estimate == pytest.approx(5000, rel=0.03)


@pytest.mark.parametrize(
    ("histories", "options", "words"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [1, 0]}), {}, "'a' holds .* row 2"),
        (pd.DataFrame({"a": [1, 1], "b": [None, "x"]}), {}, "'b' holds .* rows 1, 2"),
        (pd.DataFrame({"jail": [1], "b": [1]}), {"lists": ["jial", "b"]}, "Did you mean 'jail'"),
        (np.ones((3, 13)), {}, "2 to 12 lists"),
        ([1, 0, 1], {}, "2 to 12 lists"),
        (TWO, {"counts": [1, -2, 0.5]}, "rows 2, 3"),
        (TWO, {"counts": [1, 2]}, "3 rows but 2 counts"),
        (TWO, {"counts": [1, 2, np.inf]}, "add up to over"),
        (TWO, {"lists": ["a", "a"]}, "name of its own"),
        (TWO, {"level": 95}, "level"),
    ],
)
def test_mistakes_are_named(histories, options, words):
    with pytest.raises(InputError, match=words):
        capture_recapture(histories, **options)
