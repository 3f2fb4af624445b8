"""Probability surveys against R's survey package: `python -m benchmarks.speed_surveys`."""

import resource
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.common import cpu_seconds, print_table, run_peer
from hiddenpop.indicators.means import domain_means
from hiddenpop.indicators.regression.design import design_regression
from hiddenpop.weights.margins import rake
from hiddenpop.weights.probability import probability_sample

USUAL, STRATA, DOMAINS = 450_000, 2_000, 50
INDICATORS = [f"y{place}" for place in range(10)]
MARGINS = {"sex": {0: 0.48, 1: 0.52}, "age": dict.fromkeys(range(5), 0.2)}
DESIGN = "svydesign(id = ~{}, strata = ~stratum, weights = ~weight, data = d, check.strata = FALSE)"


def simulate(rows: int) -> pd.DataFrame:
    """Twenty clusters a stratum, and domains that cut across both."""
    rng = np.random.default_rng(rows)
    psu = rng.integers(20 * STRATA, size=rows)
    columns = {"stratum": psu // 20, "psu": psu, "weight": rng.lognormal(5, 0.7, rows).round(2)}
    for name, levels in {"domain": DOMAINS, "sex": 2, "age": 5}.items():
        columns[name] = rng.integers(levels, size=rows)
    return pd.DataFrame(columns | {name: 1.0 * (rng.random(rows) < 0.3) for name in INDICATORS})


def design(data, clustered=True):
    clusters = data["psu"] if clustered else None
    return probability_sample(data["weight"], strata=data["stratum"], clusters=clusters)


def errors_by_domain(data, clustered=True, raked=False):
    sample = design(data, clustered)
    sample = rake(sample, data, MARGINS) if raked else sample
    return domain_means(sample, data[INDICATORS].to_numpy(), data["domain"].to_numpy(), DOMAINS).se


def logit_errors(data):
    return design_regression(design(data), data, "y0", ["sex", "age", *INDICATORS[1:4]])["se"]


def main() -> None:
    by_domain = f"svyby(~{'+'.join(INDICATORS)}, ~domain, s, svymean)"
    logit = "svyglm(y0 ~ sex + age + y1 + y2 + y3, s, family = quasibinomial)"
    jobs = {
        "Domain means, clusters": (errors_by_domain, "psu", by_domain),
        "Domain means, no clusters": (partial(errors_by_domain, clustered=False), "1", by_domain),
        "Logit, six terms": (logit_errors, "psu", logit),
        "Raking, then domain means": (partial(errors_by_domain, raked=True), None, None),
    }
    table = []
    for rows in (USUAL, 5_000_000):
        data = simulate(rows)
        for name, (ours, units, call) in jobs.items():
            seconds = cpu_seconds(partial(ours, data), repeats=3 if rows == USUAL else 1)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
            row = {"job": name, "rows": f"{rows:,}", "CPU s": seconds, "peak GB so far": peak}
            setup = f"s <- {DESIGN.format(units)}"
            answer = "unname(as.matrix(SE(result)))"
            if rows == USUAL and call:
                peer = run_peer("survey", call, setup=setup, answer=answer, d=data)
                if peer:
                    gap = np.abs(np.ravel(ours(data)) / np.ravel(peer[1]) - 1).max()
                    row |= {"survey s": peer[0], "ratio": peer[0] / seconds, "SE gap": gap}
            table.append(row)
    print_table("Our times include building the design; survey's do not", table)


if __name__ == "__main__":
    main()
