"""CPU time of the RDS bootstraps against R's RDS package, and of the whole analysis."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.common import REFERENCE, cpu_seconds, print_table, run_peer
from hiddenpop.indicators.answers import read_answers
from hiddenpop.indicators.rds.analysis import analyse_rds
from hiddenpop.indicators.rds.respondents import rds_respondents
from hiddenpop.indicators.rds.shares import classic_errors
from hiddenpop.indicators.rds.traits import stack_answers
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import report_degrees, simulate_rds

REPLICATES = 500
# Each bootstrap's estimator, here and in R.
BOOTSTRAPS = {
    "Salganik": ("rds_ii", "RDS-II"),
    "Gile": ("gile_ss", "Gile's SS"),
    "HCG": ("hcg", "HCG"),
}


def simulated(n: int, rng: np.random.Generator) -> pd.DataFrame:
    population = simulate_population(2 * n, rng=rng, homophily=0.3, differential_activity=1.5)
    drawn = simulate_rds(population, n, rng=rng)
    reports = report_degrees(population.degrees[drawn.members], rng=rng)
    respondents = rds_respondents(drawn.recruiter, reports, order=np.arange(n))
    return respondents.assign(**{"indicator:trait": population.trait[drawn.members]})


def fauxmadrona() -> pd.DataFrame:
    data = pd.read_csv(REFERENCE / "data/rds/fauxmadrona.csv", dtype={"id": str})
    recruiter = pd.Index(data["id"]).get_indexer(data["recruiter.id"])
    respondents = rds_respondents(recruiter, data["degree"], order=np.arange(len(data)))
    return respondents.assign(**{"indicator:trait": data["disease"] == 1})


def our_error(respondents: pd.DataFrame, estimator: str) -> float:
    design = (respondents[name].to_numpy() for name in ("recruiter", "degree", "order"))
    [stack] = stack_answers(read_answers(respondents), *design)
    size = np.array([2.0 * len(respondents)])
    return classic_errors(estimator, stack, size, REPLICATES, np.random.default_rng(1))[0, 0]


def against_r(survey: str, respondents: pd.DataFrame, bootstrap: str) -> dict[str, object]:
    estimator, weight_type = BOOTSTRAPS[bootstrap]
    ours = cpu_seconds(partial(our_error, respondents, estimator))
    row = {"survey": survey, "bootstrap": bootstrap, "our s": ours}
    trait = respondents["indicator:trait"]
    data = pd.DataFrame(
        {
            "id": respondents.index + 1,
            "recruiter.id": respondents["recruiter"] + 1,
            "degree": respondents["degree"],
            "time": respondents["order"],
            # R's Salganik errors are right only if the first row's category sorts first.
            "trait": np.where(trait == trait.iloc[0], "a", "b"),
        }
    )
    peer = run_peer(
        "RDS",
        f'RDS.bootstrap.intervals(survey, "trait", weight.type = "{weight_type}", '
        f"N = {2 * len(data)}, number.of.bootstrap.samples = {REPLICATES})",
        setup="data$trait <- factor(data$trait); "
        'survey <- as.rds.data.frame(data, network.size = "degree", time = "time")',
        answer="matrix(result$interval, ncol = 6)[1, 5]",
        data=data,
    )
    if peer:
        row |= {"R s": peer[0], "times faster": peer[0] / ours, "R se": peer[1]}
    return row | {"our se": our_error(respondents, estimator)}


def whole_analysis(
    respondents: pd.DataFrame, indicators: int, groupings: int, rng: np.random.Generator
) -> dict[str, object]:
    n = len(respondents)
    columns = {f"indicator:{each}": rng.random(n) < 0.3 for each in range(1, indicators)}
    columns |= {
        f"group:{each}": pd.Categorical(rng.integers(3, size=n)) for each in range(groupings)
    }
    call = partial(analyse_rds, respondents.join(pd.DataFrame(columns)), population_size=2 * n)
    seconds = cpu_seconds(call)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    sizes = {"n": n, "indicators": indicators, "groupings": groupings}
    return sizes | {"CPU s": seconds, "peak MB allocated": peak}


def main() -> None:
    rng = np.random.default_rng(2019)
    usual, large = simulated(500, rng), simulated(5000, rng)
    first = ("fauxmadrona", fauxmadrona()) if REFERENCE.is_dir() else ("simulated, n = 500", usual)
    rows = [against_r(*first, bootstrap) for bootstrap in BOOTSTRAPS]
    # At this size R's other two bootstraps take many minutes.
    rows.append(against_r("simulated, n = 5,000", large, "Gile"))
    print_table(f"One share, {REPLICATES} replicates", rows)

    n = 100_000
    chain = rds_respondents(np.arange(n) - 1, rng.integers(2, 60, n))
    chain["indicator:trait"] = rng.random(n) < 0.3
    cases = [(simulated(300, rng), 8, 2), (usual, 100, 3), (large, 100, 3), (chain, 8, 2)]
    print_table(
        "The whole analysis; the last survey is a single chain",
        [whole_analysis(*case, rng) for case in cases],
    )


if __name__ == "__main__":
    main()
