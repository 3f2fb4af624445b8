import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hiddenpop import (
    Measured,
    generalised_scale_up,
    hold_out,
    known_group_degrees,
    probability_sample,
    scale_up,
)
from hiddenpop.notes.scale_up import ScaleUpNote

EVERYONE = {"population": 1e6}
SAMPLE = probability_sample(np.ones(1000))
HIDDEN = np.arange(1000) % 2
USUAL_VARIANCE = (0.77**2 + 0.23**2) / 2


def groups(errors, rng=None):
    """Groups of 10,000, each reported exp(error) times as often as it should be."""
    means = np.tile(3 * np.exp(errors), (1000, 1))
    reports = pd.DataFrame(rng.poisson(means) if rng else means).rename(columns=str)
    return reports, dict.fromkeys(reports, 10_000)


def estimate(reports, sizes):
    return scale_up(SAMPLE, HIDDEN, known_group_degrees(reports, sizes, **EVERYONE), **EVERYONE)


def added(found):
    """What the interval's reach has beyond sampling error, as errors add in squares."""
    whole, sampling = np.log(np.array([found.upper, found.sampling_upper]) / found.estimate)
    return np.sqrt(whole**2 - sampling**2)


def test_without_known_groups_the_error_is_that_of_other_surveys():
    for found in (
        scale_up(SAMPLE, HIDDEN, np.full(1000, 200), **EVERYONE),
        generalised_scale_up(SAMPLE, HIDDEN, Measured(20, 2), frame_size=1e6),
        estimate(*groups([0.0])),
    ):
        assert added(found) == pytest.approx(stats.t.ppf(0.975, 4) * np.sqrt(USUAL_VARIANCE))
        assert found.whole_error
        assert ScaleUpNote.USUAL_ERROR() in found.notes


def test_two_groups_that_miss_fourfold_count_as_one_against_the_usual_four():
    found = estimate(*groups(np.log([1, 4])))
    variance = (np.log(4) ** 2 + 4 * USUAL_VARIANCE) / 5
    assert added(found) == pytest.approx(stats.t.ppf(0.975, 5) * np.sqrt(variance))
    assert ScaleUpNote.OWN_ERROR() in found.notes


def test_the_likelihood_is_as_wide_as_the_interval():
    found = estimate(*groups([0, 0.5, 1]))
    ends = found.likelihood.at(np.log([found.lower, found.upper]))
    assert ends == pytest.approx(-(1.96**2) / 2, abs=1e-3)


def test_the_more_groups_a_survey_gets_right_the_narrower_its_interval():
    few, many = (added(estimate(*groups(np.zeros(count)))) for count in (3, 30))
    assert many < 0.45 < 1 < few


def test_a_group_that_few_respondents_know_has_no_say():
    reports, sizes = groups(np.zeros(5))
    rare = reports.assign(rare=(np.arange(1000) < 9) * 1.0), sizes | {"rare": 1}
    assert added(estimate(*rare)) == pytest.approx(added(estimate(reports, sizes)), rel=1e-3)


def test_a_held_out_groups_own_miss_does_not_widen_its_interval():
    reports, sizes = groups([0, 0.3, -0.3, 0.1], np.random.default_rng(0))
    right, wrong = (hold_out(SAMPLE, reports, sizes | {"0": n}, **EVERYONE) for n in (1e4, 100))
    assert wrong.upper[0] == pytest.approx(right.upper[0])


@pytest.mark.parametrize("spread", [0.2, 0.8])
def test_intervals_cover_groups_whose_errors_are_drawn_alike(spread):
    rng, held = np.random.default_rng(1), []
    for _ in range(10):
        table = hold_out(SAMPLE, *groups(rng.normal(0, spread, 12), rng), **EVERYONE)
        held += [*table["size"].between(table.lower, table.upper)]
    assert np.mean(held) >= 0.88
