"""Bias, error and coverage of network scale-up on simulated surveys. Argument: replicates."""

import sys
from collections import defaultdict
from typing import Any

import numpy as np

from benchmarks.calibration_captures import accuracy
from benchmarks.common import print_table
from hiddenpop.simulate.network import Population, simulate_population
from hiddenpop.simulate.rds import simulate_rds
from hiddenpop.simulate.scale_up import simulate_scale_up, simulate_visibilities
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.scale_up.degrees import known_group_degrees
from hiddenpop.size.scale_up.estimators import (
    Measured,
    generalised_scale_up,
    mean_visibility,
    scale_up,
)
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.rds import rds_sample

POPULATION, HIDDEN, MEMBERS_SURVEYED = 500_000, 3000, 300
NETWORKS = 25
SCENARIOS: dict[str, dict[str, Any]] = {
    "assumptions hold": {},
    "assumptions hold, n = 400": {"n": 400},
    "10% of answers blank": {"missing": 0.1},
    "ties to members very uneven": {"barrier": 1.0},
    "60% of contacts know": {"transmission": 0.6},
    "members' degrees 80% of others'": {"degree_ratio": 0.8},
    "80% of known ties recalled": {"recall": 0.8},
    "members overstate visibility by 25%": {"overstatement": 1.25},
}


def estimates(
    group: Population,
    rng: np.random.Generator,
    *,
    n: int = 2000,
    overstatement: float = 1.0,
    **options: Any,
) -> dict[str, Evidence]:
    survey = simulate_scale_up(n, hidden_size=HIDDEN, population=POPULATION, rng=rng, **options)
    sample = probability_sample(survey.weights, strata=survey.strata, clusters=survey.clusters)
    degrees = known_group_degrees(survey.known, survey.known_sizes, population=POPULATION)
    chains = simulate_rds(group, MEMBERS_SURVEYED, rng=rng)
    known_to = simulate_visibilities(group.degrees, survey.visibility * overstatement, rng=rng)
    members = rds_sample(
        chains.recruiter, group.degrees[chains.members].astype(float), population_size=HIDDEN
    )
    visibility = mean_visibility(members, known_to[chains.members])
    data = sample, survey.hidden, degrees
    found = {
        "basic": scale_up(*data, population=POPULATION),
        "mean of ratios": scale_up(*data, population=POPULATION, estimator="mean_of_ratios"),
        "generalised": generalised_scale_up(*data[:2], visibility, frame_size=POPULATION),
    }
    for name in options.keys() & {"transmission", "degree_ratio"}:
        measured = options[name] * rng.lognormal(0, 0.1)
        factor: dict[str, Any] = {name: Measured(measured, 0.1 * measured)}
        found["basic, factor measured to 10%"] = scale_up(*data, population=POPULATION, **factor)
    return found


def main() -> None:
    replicates = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    rng = np.random.default_rng(2027)
    groups = [simulate_population(HIDDEN, rng=rng) for _ in range(NETWORKS)]
    rows: list[dict[str, object]] = []
    for name, options in SCENARIOS.items():
        found = defaultdict(list)
        for replicate in range(replicates):
            for label, one in estimates(groups[replicate % NETWORKS], rng, **options).items():
                found[label].append(one)
        rows += [{"case": name, "estimator": key} | accuracy(found[key], HIDDEN) for key in found]
    print_table(f"Network scale-up: {HIDDEN:,} people among {POPULATION:,}", rows)


if __name__ == "__main__":
    main()
