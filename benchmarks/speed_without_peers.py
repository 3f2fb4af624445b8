"""CPU time of the methods that no other benchmark times alone, on simulated inputs.

python -m benchmarks.speed_without_peers
"""

from functools import partial

import numpy as np
import pandas as pd

import hiddenpop
from benchmarks.calibration_imputation import COVARIATES
from benchmarks.common import print_growth


def size_jobs(times, rng):
    n = 300 * times
    people = hiddenpop.simulate_population(5 * n, rng=rng)
    first, second = (hiddenpop.simulate_rds(people, n, rng=rng) for _ in range(2))
    reports = hiddenpop.report_degrees(people.degrees[second.members], rng=rng)
    respondents = hiddenpop.rds_respondents(second.recruiter, reports)
    sample = hiddenpop.analyse_rds(respondents, population_size=5 * n).sample
    counts = [hiddenpop.Multiplier(name, n) for name in ("service", "object")]
    again = np.isin(second.members, first.members)
    return {
        "Two multipliers, n = 300": partial(
            hiddenpop.multiplier_evidence, sample, rng.random((n, 2)) < 0.2, counts
        ),
        "The crowd, n = 300": partial(hiddenpop.crowd_evidence, rng.lognormal(7, 1, n)),
        "Two surveys of 300": partial(
            hiddenpop.two_survey_evidence, n, reports, again, recruiter=second.recruiter
        ),
    }


def sample_jobs(times, rng):
    n = 500 * times
    years = {year: hiddenpop.probability_sample(rng.uniform(10, 30, n)) for year in "ab"}
    ages = pd.DataFrame({"age": rng.uniform(18, 60, n)})
    study = hiddenpop.simulate_convenience(20 * n, sample_size=n, reference_size=n, rng=rng)
    adjust = partial(
        hiddenpop.integrate,
        study.sample,
        study.reference,
        hiddenpop.probability_sample(np.full(n, 20.0)),
        covariates=COVARIATES,
        rng=rng,
    )
    cohort = hiddenpop.simulate_cohort(20 * n, rng=rng)
    drawn = hiddenpop.simulate_outcome_sample(cohort, {0: n // 2, 1: n // 2}, rng=rng)
    return {
        "Pooling two surveys of 500": partial(hiddenpop.pool, years),
        "Adjusting 500 for nonresponse": partial(
            hiddenpop.adjust_for_nonresponse, years["a"], rng.random(n) < 0.7, ages
        ),
        **{
            f"Volunteers by {method}, 500 + 500": partial(adjust, methods=[method])
            for method in ("calibration", "ipw", "doubly_robust")
        },
        "A case-control regression on 500": partial(
            hiddenpop.outcome_based_regression,
            drawn,
            "outcome",
            ["dose", "exposed"],
            population_counts=cohort["outcome"].value_counts().to_dict(),
        ),
    }


def main():
    rng = np.random.default_rng()
    print_growth(
        "Methods with no peer", lambda times: size_jobs(times, rng) | sample_jobs(times, rng)
    )


if __name__ == "__main__":
    main()
