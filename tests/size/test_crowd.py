import numpy as np
import pytest

from hiddenpop.size.crowd import crowd_evidence


def test_the_mean_and_median_skip_unusable_guesses_and_have_no_weight():
    guesses = [100] * 20 + [200] * 15 + [1000] * 15 + [np.nan, 0, -9]
    mean, median = crowd_evidence(guesses, level=0.95)
    assert (mean.label, mean.estimate) == ("mean", 400)
    assert (median.label, median.estimate) == ("median", 200)
    assert not mean.counts and not median.counts
    assert mean.source == median.source != ""
    assert not {mean.lower, mean.upper, median.lower, median.upper} & set(guesses)


def test_the_medians_interval_covers_the_crowds_true_median():
    guesses = np.random.default_rng(1).lognormal(7, 1, (600, 100))
    medians = [crowd_evidence(row, level=0.9)[1] for row in guesses]
    covered = np.mean([each.lower < np.exp(7) < each.upper for each in medians])
    assert covered == pytest.approx(0.9, abs=0.035)


def test_few_guesses_are_withheld():
    for row in crowd_evidence([500, 700, 900], level=0.95):
        assert np.isnan(row.estimate) and row.likelihood is None
        assert "Too few" in row.note


def test_one_wild_guess_casts_doubt_on_the_mean_alone():
    mean, median = crowd_evidence([500] * 99 + [1e9], level=0.95)
    assert mean.doubts and not median.doubts
    assert mean.lower > 0
