"""The default intervals against real data with a known answer, as the benchmarks score them."""

from importlib import import_module

import numpy as np
import pandas as pd
import pytest

from hiddenpop.weights.volunteers import ADJUSTED_ALLOWANCE, UNADJUSTED_ALLOWANCE


@pytest.fixture
def calibration(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)
    return lambda name: import_module(f"benchmarks.calibration_real_{name}")


@pytest.mark.parametrize("family", ["Schools", "Risk network", "Online"])
def test_rds_shares_cover_on_real_networks_with_less_width_than_the_tree_bootstrap(
    reference, calibration, family
):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame(calibration("rds").surveys(reference / "data/networks", family, 62, rng))
    found = rows.groupby("interval", sort=False)
    covers, width = found["covers"], found["width"].mean()
    # So few surveys cannot show 93% itself, only that the coverage is not clearly below it.
    assert covers.mean()["default"] + 2 * covers.sem()["default"] >= 93
    assert width["default"] < width["tree bootstrap"]


def test_benchmarks_cover_schools_that_volunteer_by_what_is_not_adjusted_on(reference, calibration):
    module, rng = calibration("volunteers"), np.random.default_rng(1)
    schools = module.read_schools(reference / "data/surveys")
    rows = pd.DataFrame(module.school_samples(schools, 1, 5, rng))
    covers = rows.groupby("interval")["covers"].mean()
    assert covers["benchmarks"] >= 85
    assert covers["0.2.0"] < 50


def test_the_stated_allowances_follow_from_the_opt_in_polls(calibration):
    refitted = [calibration("volunteers").from_mean_error(error) for error in (0.11, 0.12)]
    assert refitted == pytest.approx([ADJUSTED_ALLOWANCE, UNADJUSTED_ALLOWANCE], abs=0.006)
