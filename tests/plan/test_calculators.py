import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from hiddenpop.errors import InputError
from hiddenpop.plan.calculators.sampling import finite_population_correction, finite_sample
from hiddenpop.plan.calculators.shares import (
    change_power,
    sample_for_change,
    sample_for_share,
    share_margin,
)
from hiddenpop.plan.calculators.sizes import (
    captures_margin,
    list_size_for_captures,
    multiplier_margin,
    objects_for_multiplier,
    sample_for_multiplier,
)
from hiddenpop.plan.calculators.slopes import (
    linear_slope_error,
    logistic_slope_error,
    sample_for_slope,
)


@pytest.mark.parametrize(("sample", "error"), [(10, 9.77), (175, 3.54)])
def test_a_standard_error_shrinks_as_in_hoyles_example(sample, error):
    assert round(10 * finite_population_correction(sample, 200), 2) == error


@pytest.mark.parametrize(("endless", "finite"), [(150, 86), (50, 41)])
def test_a_sample_shrinks_as_in_hoyles_example(endless, finite):
    assert finite_sample(endless, 200) == finite


@given(st.integers(1, 10**6), st.integers(2, 10**6))
def test_a_finite_sample_is_the_smallest_that_is_as_precise(endless, size):
    def error(n):
        return finite_population_correction(n, size) / math.sqrt(n)

    n, wanted = finite_sample(endless, size), 1 / math.sqrt(endless)
    assert error(n) <= wanted * (1 + 1e-9)
    assert n == 1 or error(n - 1) > wanted


@pytest.mark.parametrize(
    ("effect", "population", "n"), [(1, None, 385), (2, None, 769), (1, 1000, 278), (1, 100, 80)]
)
def test_a_half_to_within_five_points_needs_the_textbook_sample(effect, population, n):
    assert sample_for_share(0.5, 0.05, design_effect=effect, population=population) == n


def test_a_change_needs_the_sample_that_r_gives():
    # power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9) gives 76.7, and with n = 50, power 0.74.
    assert sample_for_change(0.5, 0.75, power=0.9, design_effect=1) == 77
    assert change_power(50, 0.75, 0.5, design_effect=1) == pytest.approx(0.7402, abs=1e-4)
    assert sample_for_change(0.5, 0.75, power=0.9, design_effect=1, population=200) == 56


def test_a_multipliers_margin_matches_draws_without_replacement():
    overlaps = np.random.default_rng(0).hypergeometric(800, 1200, 500, 40_000)
    margin = 1.96 * np.std(800 * 500 / overlaps) / 2000
    assert multiplier_margin(500, 800, 2000, design_effect=1) == pytest.approx(margin, rel=0.02)


@given(st.floats(0.05, 0.5), st.integers(2000, 10**6))
def test_sample_and_objects_are_the_fewest_that_reach_the_margin(margin, size):
    n = sample_for_multiplier(size // 10, size, margin)
    assert multiplier_margin(n, size // 10, size) <= margin
    assert multiplier_margin(n - 1, size // 10, size) > margin
    objects = objects_for_multiplier(300, size, margin)
    assert multiplier_margin(300, objects, size) <= margin
    assert multiplier_margin(300, objects - 1, size) > margin


@pytest.mark.parametrize("lists", [(1500, 900), (900, 700, 500)])
def test_a_capture_margin_matches_the_scatter_of_the_estimate(lists):
    rng, size = np.random.default_rng(1), 5000
    seen = np.full(20_000, lists[0])
    for people in lists[1:]:
        seen += rng.hypergeometric(size - seen, seen, people)
    sizes = np.arange(2000.0, 10_000)
    expected_seen = sizes * (1 - np.prod([1 - people / sizes for people in lists], axis=0))
    margin = 1.96 * np.interp(seen, expected_seen, sizes).std() / size
    assert captures_margin(lists, size) == pytest.approx(margin, rel=0.03)


def test_two_equal_lists_follow_the_closed_form():
    # z (1 - p) / (p √N) = margin
    chance = 1 / (1 + 0.2 * math.sqrt(10_000) / 1.959964)
    assert list_size_for_captures(10_000, 0.2) == math.ceil(10_000 * chance)
    assert list_size_for_captures(10_000, 0.2, existing=[3000]) < 10_000 * chance / 3


def test_slope_errors_match_the_information_in_a_large_sample():
    x = 2 * special.ndtri(np.linspace(0, 1, 40_001)[1:-1])
    design, p = np.column_stack([x**0, x]), special.expit(special.logit(0.2) + math.log(1.8) * x)

    def error(weights):
        return math.sqrt(np.linalg.inv(design.T * weights @ design * 300 / len(x))[1, 1])

    linear = linear_slope_error(300, 2, residual=5, design_effect=1)
    logistic = logistic_slope_error(300, 2, share=0.2, odds_ratio=1.8, design_effect=1)
    assert (linear, logistic) == pytest.approx((error(1 / 25), error(p * (1 - p))), rel=1e-3)


def test_twice_the_spread_needs_a_quarter_of_the_sample():
    narrow, wide = (partial(linear_slope_error, spread=s, residual=1) for s in (1, 2))
    assert (sample_for_slope(narrow, 0.1), sample_for_slope(wide, 0.1)) == (769, 193)


@pytest.mark.parametrize(
    ("request_", "reachable"),
    [
        (partial(sample_for_share, 0.5, 0.01, design_effect=1, most=400), "400 .* ±4.9%"),
        (partial(sample_for_change, 0.5, 0.75, design_effect=1, most=50), "50 .* 74%"),
        (partial(sample_for_multiplier, 500, 5000, 0.2, bias=0.2), "leaves ±39.2%"),
        (partial(objects_for_multiplier, 100, 5000, 0.1, most=500), "500 objects .* ±82.3%"),
        (partial(list_size_for_captures, 10_000, 0.05, most=1000), "1,000 .* ±17.6%"),
        (partial(finite_population_correction, 300, 200), "At most all 200"),
    ],
)
def test_an_impossible_request_says_what_can_be_reached(request_, reachable):
    with pytest.raises(InputError, match=reachable):
        request_()


@pytest.mark.parametrize(
    "request_",
    [
        partial(sample_for_share, 20, 0.05),
        partial(sample_for_share, 0.2, 0),
        partial(sample_for_share, 0.2, math.nan),
        partial(share_margin, 0, 0.2),
        partial(share_margin, 100, 0.2, level=95),
        partial(sample_for_change, 0.3, 0.3),
        partial(multiplier_margin, 100, 600, 500),
        partial(captures_margin, [100], 500),
        partial(logistic_slope_error, 100, 50, share=0.2, odds_ratio=3),
        partial(linear_slope_error, 100, 0, residual=1),
    ],
)
def test_nonsense_is_refused(request_):
    with pytest.raises(InputError):
        request_()
