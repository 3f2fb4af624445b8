import numpy as np
import pytest
from scipy import special

from hiddenpop import indicator_table, probability_sample
from hiddenpop.weights.volunteers import as_volunteers


@pytest.fixture
def both(people, exact, publish):
    """A share's exact and public rows, among 1,000 volunteers."""

    def rows(yes, allowance, seed=0):
        frame = people(("a", True, yes), ("a", False, 1000 - yes), seed=seed)
        sample = as_volunteers(probability_sample(np.ones(1000)), allowance)
        tables = exact(frame)
        tables["indicators"].update(indicator_table(sample, frame, estimator="design"))
        return tables["indicators"].iloc[0], publish(tables)["indicators"].iloc[0]

    return rows


@pytest.mark.parametrize("yes", [0, 1, 3, 12, 50, 500, 950, 998, 1000])
def test_the_public_interval_keeps_the_allowance(both, yes):
    (own, public), (_, without) = both(yes, 1.5), both(yes, 0.0)
    width = public["upper"] - public["lower"]
    assert width > 2 * (without["upper"] - without["lower"])
    assert width > 0.8 * (own["upper"] - own["lower"])
    if 50 <= yes <= 950:
        ends = special.expit(special.logit(public["estimate"]) + np.array([-1.96, 1.96]) * 1.5)
        assert [public["lower"], public["upper"]] == pytest.approx(ends, abs=0.02)
    assert public.filter(like="sampling").empty


def test_a_measured_allowance_has_noise_and_a_stated_one_has_none(both):
    measured, stated = (
        {both(12, allowance, seed)[1]["allowance"] for seed in range(6)} for allowance in (1.1, 0.7)
    )
    assert len(measured) > 3 and stated == {0.7}
