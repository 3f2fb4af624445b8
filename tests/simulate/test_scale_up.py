import numpy as np
import pytest

from hiddenpop.simulate.scale_up import simulate_scale_up, simulate_visibilities


def test_reports_made_add_up_to_reports_received():
    survey = simulate_scale_up(
        100_000, hidden_size=5000, population=1e6, transmission=0.5, degree_ratio=0.8, rng=0
    )
    assert survey.weights.sum() == pytest.approx(1e6)
    assert survey.visibility == pytest.approx(150 * 0.5 * 0.8)
    assert survey.weights @ survey.hidden == pytest.approx(5000 * survey.visibility, rel=0.04)
    sizes = np.array(list(survey.known_sizes.values()))
    assert survey.weights @ survey.known.to_numpy() == pytest.approx(150 * sizes, rel=0.04)


def test_the_well_connected_are_more_visible():
    visibilities = simulate_visibilities(np.repeat([4, 16], 2000), 60, rng=0)
    assert visibilities.reshape(2, -1).mean(axis=1) == pytest.approx([40, 80], rel=0.04)
