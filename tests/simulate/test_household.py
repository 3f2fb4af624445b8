import numpy as np
import pytest

from hiddenpop.indicators.means import critical_value, joint_means
from hiddenpop.simulate.household import simulate_adults, simulate_household_survey
from hiddenpop.weights.pooling import pool
from hiddenpop.weights.probability import probability_sample

ADULTS = simulate_adults(rng=1, strata=4, clusters=40, cluster_size=20)


def test_a_pool_of_two_years_is_unbiased_more_precise_than_either_and_covers():
    rng, errors, covered = np.random.default_rng(2), [], []
    for _ in range(120):
        years = [simulate_household_survey(ADULTS, rng=rng, clusters=n, people=8) for n in (6, 8)]
        samples = {
            str(year): probability_sample(
                survey["weight"],
                strata=survey["stratum"],
                clusters=survey["psu"],
                population_sizes=[survey["stratum_size"], survey["cluster_size"]],
            )
            for year, survey in enumerate(years)
        }
        values = [survey[["wellbeing"]].to_numpy(float) for survey in years]
        pooled = pool(samples)
        means = list(map(joint_means, [*samples.values(), pooled], [*values, np.vstack(values)]))
        errors.append([each.estimate[0] - ADULTS["wellbeing"].mean() for each in means])
        reach = critical_value(0.95, pooled.degrees_of_freedom) * means[2].covariance[0, 0] ** 0.5
        covered.append(abs(errors[-1][2]) < reach)
    spread = np.std(errors, axis=0)
    assert (np.abs(np.mean(errors, axis=0)) < 3 * spread / 120**0.5).all()
    assert spread[2] < 0.9 * spread[:2].min()
    assert np.mean(covered) > 0.9


def test_nonrespondents_are_younger_and_give_no_answers():
    survey = simulate_household_survey(ADULTS, rng=3, clusters=20, response_rate=0.6)
    assert survey["responded"].mean() == pytest.approx(0.6, abs=0.05)
    assert survey["smokes"].isna().equals(~survey["responded"])
    assert survey["age"][survey["responded"]].mean() > survey["age"].mean() + 1
