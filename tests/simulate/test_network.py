import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import report_degrees, simulate_rds


def ties(population):
    owners = np.repeat(np.arange(len(population.trait)), population.degrees)
    return owners, population.contacts


@given(st.integers(0, 10**6), st.integers(30, 200))
def test_recruits_are_distinct_contacts_of_earlier_respondents(seed, n):
    population = simulate_population(200, rng=seed, homophily=0.3, communities=2, bridging=0.1)
    survey = simulate_rds(population, n, rng=seed)
    known = set(zip(*ties(population), strict=True))
    assert known == {(b, a) for a, b in known}
    assert len(set(survey.members)) == n
    assert (np.diff(survey.day) >= 0).all()
    for position in np.flatnonzero(survey.recruiter >= 0):
        recruiter = survey.recruiter[position]
        assert recruiter < position
        assert (survey.members[recruiter], survey.members[position]) in known


def test_network_has_the_asked_prevalence_activity_and_homophily():
    population = simulate_population(
        20_000, rng=1, prevalence=0.3, differential_activity=2, homophily=0.4
    )
    trait, extra = population.trait, population.degrees - 1
    assert trait.mean() == pytest.approx(0.3, abs=1e-3)
    assert population.degrees.mean() == pytest.approx(10, rel=0.02)
    assert extra[trait].mean() / extra[~trait].mean() == pytest.approx(2, rel=0.05)
    owners, contacts = ties(population)
    assert np.corrcoef(trait[owners], trait[contacts])[0, 1] == pytest.approx(0.4, abs=0.02)


def test_reports_have_the_asked_noise_and_gaps():
    reports = report_degrees(np.full(20_000, 200), rng=1, noise=0.5, heaping=0, missing=0.1)
    assert np.nanstd(np.log(reports)) == pytest.approx(0.5, abs=0.01)
    assert np.isnan(reports).mean() == pytest.approx(0.1, abs=0.01)
