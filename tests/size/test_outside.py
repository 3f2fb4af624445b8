import math

import numpy as np
import pytest

from hiddenpop.errors import InputError
from hiddenpop.size.outside import outside_evidence


def test_a_lopsided_interval_is_kept_and_matches_the_likelihood():
    found = outside_evidence("census", 2000, 1000, 3000, interval_level=0.95, level=0.95)
    assert (found.lower, found.upper) == pytest.approx((1000, 3000))
    assert found.likelihood.at(np.log([1000, 2000, 3000])) == pytest.approx(
        [-1.92, 0, -1.92], abs=0.01
    )


def test_the_interval_is_restated_at_the_studys_level():
    found = outside_evidence("census", 2000, 1000, 4000, interval_level=0.9, level=0.95)
    assert found.upper == pytest.approx(2000 * 2 ** (1.95996 / 1.64485), rel=1e-4)


@pytest.mark.parametrize("ends", [(None, None), (math.nan, math.nan), (2000, 2000)])
def test_without_an_interval_it_has_its_kinds_usual_error(ends):
    found = outside_evidence("census", 2000, *ends, kind="mapping")
    assert found.counts and math.isnan(found.lower)
    one_error_up = math.log(2000) + math.hypot(0.45, 0.35)
    assert found.likelihood.at(one_error_up) == pytest.approx(-0.5, abs=0.001)


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="Did you mean 'mapping'"):
        outside_evidence("census", 2000, kind="maping")


def test_a_lower_end_of_zero_mirrors_the_upper():
    found = outside_evidence("census", 2000, 0, 5000, interval_level=0.95, level=0.95)
    assert found.lower == pytest.approx(800)


@pytest.mark.parametrize("figures", [(0, None, None), (50, 60, 70), (50, 10, 40), (50, -1, 60)])
def test_impossible_figures_are_refused(figures):
    with pytest.raises(InputError, match="census"):
        outside_evidence("census", *figures, interval_level=0.95, level=0.95)
