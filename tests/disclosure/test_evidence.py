import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hiddenpop import Multiplier, consensus, multiplier_evidence, probability_sample
from hiddenpop.disclosure.evidence import protect_evidence
from hiddenpop.disclosure.noise import Noise
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.triangulate.experts import Expert


def protected(yes, *, secret="a", is_revised=False, **changes):
    """Of 300 respondents, with 500 objects handed out."""
    answers = np.arange(300) < yes
    [found] = multiplier_evidence(probability_sample(np.ones(300)), answers, [Multiplier("x", 500)])
    noise = Noise(
        pd.DataFrame([{"survey": "s", "column": "", "key": secret}]), DisclosureSettings()
    )
    found = replace(found, **changes)
    return protect_evidence(found, noise, source="s", level=0.95, is_revised=is_revised)


def test_the_consensus_is_the_same_for_every_small_overlap():
    experts = [Expert("A", 3000)]
    assert len({consensus([protected(yes)], experts).estimate for yes in range(5)}) == 1
    assert (
        consensus([protected(0)], experts).estimate > consensus([protected(50)], experts).estimate
    )


def test_a_small_overlap_gives_a_lower_bound_that_holds():
    bound = protected(4)
    assert math.isnan(bound.estimate)
    # At that size, five or fewer would be rare; at three times it, they would not.
    assert (
        stats.binom.cdf(5, 300, 500 / bound.lower)
        < 0.025
        < stats.binom.cdf(5, 300, 500 / bound.lower / 3)
    )


def test_an_ordinary_overlap_is_used_as_it_is():
    assert protected(30).estimate == pytest.approx(5000)


def test_after_a_release_the_evidence_hides_whether_the_person_who_left_had_said_yes():
    had, had_not = (
        np.log([protected(yes, secret=f"{yes} {i}", is_revised=True).estimate for i in range(60)])
        for yes in (29, 30)
    )
    assert np.mean(had_not) == pytest.approx(math.log(5000), abs=0.03)
    assert math.log(30 / 29) < np.std(had) < 0.1


WIDENED = {"lower": 1e3, "upper": 25e3, "sampling_lower": 4e3, "sampling_upper": 6e3}


def test_a_shift_is_sized_by_the_sampling_interval_and_moves_both_intervals():
    plain = protected(30, is_revised=True, lower=4e3, upper=6e3)
    widened = protected(30, is_revised=True, **WIDENED)
    assert widened.estimate == plain.estimate != pytest.approx(5000)
    assert widened.sampling_interval == plain.sampling_interval == (plain.lower, plain.upper)
    assert widened.upper == pytest.approx(5 * widened.estimate)


def test_a_lower_bound_keeps_no_sampling_interval_and_is_not_the_whole_error():
    bound = protected(4, whole_error=True, **WIDENED)
    assert np.isnan([bound.sampling_lower, bound.sampling_upper]).all()
    assert not bound.whole_error
