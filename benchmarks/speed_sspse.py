"""CPU time of one SS-PSE fit, prior included, against sspse::posteriorsize at its defaults.

Run as `python -m benchmarks.speed_sspse`. The peer takes about a minute and a half.
"""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.common import cpu_seconds, print_table, run_peer
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import report_degrees, simulate_rds
from hiddenpop.size.sspse.fit import fit_sspse

MODELS = {"visibility": {}, "CMP error": {"error_model": "cmp"}, "plain": {"visibility": False}}
SCALES = [(300, 1200), (300, 1_000_000), (3000, 12_000), (100_000, 400_000)]


def against_peer(rng):
    """Reports are only mildly noisy, because noisier ones often abort the peer."""
    population = simulate_population(1200, rng=rng)
    sample = simulate_rds(population, 300, rng=rng)
    reports = report_degrees(population.degrees[sample.members], rng=rng, noise=0.3)
    survey = pd.DataFrame(
        {"id": np.arange(300) + 1, "recruiter.id": sample.recruiter + 1, "degree": reports}
    )
    peers = {
        visibility: run_peer(
            "sspse",
            f"posteriorsize(s, median.prior.size=1200, visibility={str(visibility).upper()})",
            setup='s <- RDS::as.rds.data.frame(survey, network.size="degree", max.coupons=3)',
            answer='median(result$sample[, "N"])',
            survey=survey,
        )
        for visibility in (True, False)
    }
    rows = []
    for name, options in {
        **MODELS,
        "visibility, 10 a day": {"order": np.arange(300) // 10},
    }.items():
        fit = partial(fit_sspse, reports, prior_median=1200, seeds=sample.recruiter < 0, **options)
        ours = cpu_seconds(fit, repeats=9)
        theirs, median = peers[name != "plain"] or (None, None)
        rows.append(
            {
                "model": name,
                "CPU s": ours,
                "sspse, CPU s": theirs,
                "times faster": theirs and theirs / ours,
                "median": fit().evidence.estimate,
                "sspse's median": median and float(median),
            }
        )
    return rows


def at_scale(n, size, rng):
    degrees = np.ceil(rng.lognormal(2, 0.6, size))
    enrolled = np.argsort(rng.exponential(size=size) / degrees)[:n]
    reports = report_degrees(degrees[enrolled], rng=rng)
    fits = {
        name: partial(fit_sspse, reports, prior_median=size, **options)
        for name, options in MODELS.items()
    }
    row = {"n": f"{n:,}", "N": f"{size:,}"}
    row |= {f"{name}, CPU s": cpu_seconds(fit) for name, fit in fits.items()}
    tracemalloc.start()
    for fit in fits.values():
        fit()
    row["peak MB"] = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return row


def main():
    rng = np.random.default_rng(1)
    print_table("SS-PSE, n = 300 of 1,200 (simulated)", against_peer(rng))
    print_table("As n and N grow", [at_scale(n, size, rng) for n, size in SCALES])


if __name__ == "__main__":
    main()
