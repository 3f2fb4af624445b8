"""The mass imputation paper's simulation: its Tables 1 and 2 beside ours, and coverage.

python -m benchmarks.calibration_imputation [REPLICATES [SLOW_REPLICATES [FIRST_SEED]]]

Trees, forests, the R peers and the study with gaps use only the first SLOW_REPLICATES.
"""

import sys

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.common import print_table, run_peer
from hiddenpop.indicators.answers import read_answers
from hiddenpop.indicators.integration.integrate import METHODS, integrate
from hiddenpop.simulate.convenience import COVARIATES, ConvenienceStudy, simulate_convenience
from hiddenpop.weights.probability import probability_sample

OUTCOMES = ["x4", "x5=1", "x5=2", "x6", "x7"]
QUICK = [method for method in METHODS if method not in ("cart", "forest")]
TABLE_1 = {
    "x1=1": (0.200, 0.199, 0.041),
    "x1=2": (0.300, 0.299, 0.077),
    "x2": (2.300, 2.301, 2.836),
    "x3": (5.300, 5.298, 5.988),
    "x4": (0.602, 0.602, 0.688),
    "x5=1": (0.159, 0.159, 0.049),
    "x5=2": (0.538, 0.538, 0.478),
    "x6": (0.303, 0.304, 0.336),
    "x7": (1.600, 1.602, 2.727),
}
# Estimates and biases by mice's pmm, cart and rf, and by gerbil.
TABLE_2 = {
    "pmm": ((0.598, 0.159, 0.537, 0.312, 1.603), (-0.0036, 0.0002, -0.0007, 0.0091, 0.0025)),
    "cart": ((0.573, 0.140, 0.543, 0.282, 1.603), (-0.0288, -0.0188, 0.0052, -0.0213, 0.0025)),
    "forest": ((0.706, 0.048, 0.569, 0.269, 1.603), (0.1041, -0.1112, 0.0314, -0.0339, 0.0025)),
    "latent": ((0.603, 0.160, 0.534, 0.308, 1.603), (0.0012, 0.0012, -0.0039, 0.0049, 0.0025)),
}
TYPES = """typed <- function(d) transform(d[paste0("x", 1:7)], x1 = factor(x1), x4 = factor(x4),
  x5 = ordered(x5), x6 = factor(x6))"""
GERBIL = """gerbil(d, m = 10, verbose = FALSE, n.cores = 1,
  type = c(x1 = "categorical", x4 = "binary", x5 = "ordinal", x6 = "binary"))"""
PEERS = {
    "mice": "complete(mice(d, m = 10, method = 'pmm', printFlag = FALSE), 'all')",
    "gerbil": f"{GERBIL}$imputed",
}


def for_peer(study: ConvenienceStudy) -> pd.DataFrame:
    """Both samples in one frame, the reference's outcomes blank."""
    own = study.sample.rename(columns=lambda name: name.removeprefix("indicator:"))
    own = own.astype({"x4": float, "x5": float, "x6": float})
    return pd.concat([own, study.reference], ignore_index=True)


def means(frame: pd.DataFrame) -> pd.Series:
    answers = read_answers(frame.rename(columns={name: f"indicator:{name}" for name in COVARIATES}))
    return pd.Series(answers.values.mean(axis=0), names(answers.labels))


def names(table: pd.DataFrame) -> pd.Series:
    return table["indicator"] + ("=" + table["category"]).fillna("")


def estimates(
    study: ConvenienceStudy, methods: list[str], truth: pd.Series, seed: int
) -> pd.DataFrame:
    n, size = len(study.reference), len(study.population)
    reference = probability_sample(np.full(n, size / n), population_sizes=np.full(n, size))
    table = integrate(
        study.sample, study.reference, reference, covariates=COVARIATES, methods=methods, rng=seed
    ).indicators
    # The covariates explain all the volunteering here, so the allowance would only hide faults.
    table = table.assign(lower=table["sampling_lower"], upper=table["sampling_upper"])
    table = table.assign(outcome=names(table), seed=seed)
    return table.assign(truth=table["outcome"].map(truth))


def with_gaps(study: ConvenienceStudy, rng: np.random.Generator) -> ConvenienceStudy:
    """About a fifth of x1, x2 and x4 blank: in the sample as x7 rises, in the reference as x3."""

    def blanked(frame: pd.DataFrame, columns: list[str], cause: str) -> pd.DataFrame:
        chance = special.expit(frame[cause] - frame[cause].mean() - 1.7)
        return frame.assign(
            **{name: frame[name].mask(rng.random(len(frame)) < chance) for name in columns}
        )

    sample = blanked(study.sample, ["x1", "x2", "indicator:x4"], "indicator:x7")
    return ConvenienceStudy(study.population, sample, blanked(study.reference, ["x1", "x2"], "x3"))


def peer_estimates(package: str, stacked: pd.DataFrame, truths: pd.DataFrame) -> pd.DataFrame:
    call = f"""sapply(split(all, all$seed), function(one) {{
      d <- typed(one)
      r <- do.call(rbind, lapply({PEERS[package]}, function(x) x[is.na(d$x7), ]))
      c(mean(r$x4 == 1), mean(r$x5 == 1), mean(r$x5 == 2), mean(r$x6 == 1), mean(r$x7))
    }})"""
    if not (done := run_peer(package, call, setup=TYPES, answer="result", all=stacked)):
        return pd.DataFrame()
    wide = pd.DataFrame(np.transpose(done[1]), stacked["seed"].unique(), OUTCOMES)
    long = pd.DataFrame(
        {"estimate": wide.stack(), "truth": truths.loc[wide.index, OUTCOMES].stack()}
    )
    return long.rename_axis(["seed", "outcome"]).reset_index().assign(estimator=package)


def summarise(title: str, results: pd.DataFrame) -> None:
    rows = []
    for estimator, own in results.groupby("estimator", sort=False):
        error, outcome = own["estimate"] - own["truth"], own["outcome"]
        rmse = np.sqrt((error**2).groupby(outcome).mean())[OUTCOMES]
        covered = own["truth"].between(own["lower"], own["upper"]).groupby(outcome).mean()
        rows.append(
            {
                "estimator": estimator,
                "replicates": own["seed"].nunique(),
                "bias": ", ".join(f"{x:.3f}" for x in error.groupby(outcome).mean()[OUTCOMES]),
                "RMSE": ", ".join(f"{x:.3f}" for x in rmse),
                "mean RMSE": f"{rmse.mean():.4f}",
                "coverage %": ", ".join(f"{100 * x:.1f}" for x in covered[OUTCOMES])
                if own["lower"].notna().any()
                else None,
            }
        )
    print_table(f"{title}: {', '.join(OUTCOMES)}", rows)


def print_papers_tables(averages: list[list[pd.Series]], results: pd.DataFrame) -> None:
    ours = [pd.DataFrame(column).mean() for column in zip(*averages, strict=True)]
    sides = ("population", "probability sample", "convenience sample")
    rows: list[dict[str, object]] = [
        {"variable": name}
        | {
            f"{side} (paper, ours)": f"{theirs:.3f}, {own[name]:.3f}"
            for side, theirs, own in zip(sides, printed, ours, strict=True)
        }
        for name, printed in TABLE_1.items()
    ]
    print_table("Table 1: averages", rows)
    found = results.groupby(["estimator", "outcome"])[["estimate", "truth"]].mean()
    rows = [
        {
            "variable": outcome,
            "method": method,
            "paper's estimate": f"{estimate[at]:.3f}",
            "our estimate": f"{found.loc[(method, outcome), 'estimate']:.3f}",
            "paper's bias": f"{bias[at]:.4f}",
            "our bias": f"{-found.loc[(method, outcome)].diff().iloc[1]:.4f}",
        }
        for at, outcome in enumerate(OUTCOMES)
        for method, (estimate, bias) in TABLE_2.items()
    ]
    print_table("Table 2: mass imputation", rows)


def main(replicates: int = 1000, slow_replicates: int = 60, first_seed: int = 0) -> None:
    averages, tables, gappy, stacked, truths = [], [], [], [], {}
    for seed in range(first_seed, first_seed + replicates):
        study = simulate_convenience(rng=seed)
        surveyed = study.population.loc[study.reference.index]
        averages.append([means(frame) for frame in (study.population, surveyed, study.sample)])
        truths[seed] = truth = averages[-1][0]
        slow = seed < first_seed + slow_replicates
        tables.append(estimates(study, list(METHODS) if slow else QUICK, truth, seed))
        if slow:
            blanked = with_gaps(study, np.random.default_rng([seed, 1]))
            gappy.append(estimates(blanked, QUICK, truth, seed))
            stacked.append(for_peer(study).assign(seed=seed))
    results = pd.concat(tables, ignore_index=True)
    print_papers_tables(averages, results)
    summarise("Every estimator", results)
    doubtful = (results["status"] == "doubtful").groupby(results["seed"]).any().mean()
    print(f"\nMarked doubtful for poor overlap: {doubtful:.1%} of the studies.")
    summarise("With gaps", pd.concat(gappy, ignore_index=True))
    peers = [peer_estimates(name, pd.concat(stacked), pd.DataFrame(truths).T) for name in PEERS]
    same = results[results["default"] & (results["seed"] < first_seed + slow_replicates)]
    summarise(
        "The default and the peers on the same studies",
        pd.concat([same, *peers], ignore_index=True),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
