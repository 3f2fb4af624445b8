import numpy as np
import pytest
from scipy import special

from hiddenpop.size.convolution import convolve_normal
from hiddenpop.size.evidence import Likelihood


@pytest.mark.parametrize("error", [1e-5, 0.01, 0.2, 2.0])
@pytest.mark.parametrize("sd", [1e-12, 1e-8, 1e-4, 0.05, 0.5, 3.0])
def test_convolving_a_normal_adds_the_variances(error, sd):
    [curve] = convolve_normal(Likelihood.normal(7, error), np.array([sd]))
    total, z = np.hypot(error, sd), np.linspace(-7, 7, 57)
    expected = np.log(error / total) - z**2 / 2
    assert np.all(np.abs(curve.at(7 + total * z) - expected) < 0.05 + 0.01 * z**2)


def test_a_cliff_with_a_level_top_becomes_the_normal_distribution_function():
    cliff = Likelihood(np.array([6 - 1e-6, 6, 9]), np.array([-np.inf, 0, 0]))
    [curve] = convolve_normal(cliff, np.array([0.3]))
    z = np.linspace(-3, 30, 100)
    assert curve.at(6 + 0.3 * z) == pytest.approx(special.log_ndtr(z), abs=0.05)
