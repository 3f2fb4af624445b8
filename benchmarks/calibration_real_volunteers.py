"""Coverage of the intervals for volunteers, on real data with a known answer.

python -m benchmarks.calibration_real_volunteers [SAMPLES A ROW]

Each outcome is scored with the other outcomes as its benchmarks, and with none.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.common import REFERENCE, print_table
from hiddenpop import convenience_weights, indicator_table, probability_sample
from hiddenpop.indicators.integration.benchmarks import measured_allowance, read_benchmarks
from hiddenpop.weights.sample import WeightedSample
from hiddenpop.weights.volunteers import ADJUSTED_ALLOWANCE, UNADJUSTED_ALLOWANCE, as_volunteers

PEW_MEAN_ERRORS = {"adjusted": 0.11, "unadjusted": 0.12}
DRIVERS = ["api99", "meals", "ell", "mobility", "growth"]
STRENGTHS = [0, 0.5, 1, 2]
"""The log odds of volunteering for each standard deviation of the driver's normal score."""
SCHOOL_COVARIATES = ["stype", "enroll"]


def from_mean_error(error: float) -> float:
    """The SD in log odds of normal errors with this mean size, on shares from 10% to 90%."""
    shares = np.linspace(0.1, 0.9, 801)
    return error * np.sqrt(np.pi / 2) / np.mean(shares * (1 - shares))


def read_schools(surveys: Path) -> pd.DataFrame:
    schools = pd.read_csv(surveys / "apipop.csv").dropna(subset=["enroll", "mobility"])
    answers = {name: schools[name] == "Yes" for name in ("sch.wide", "comp.imp", "awards")}
    answers |= {"top": schools["api00"] >= 800, "poor": schools["meals"] > 50}
    answers |= {name: schools[name].astype(float) for name in ("ell", "mobility")}
    schools = schools.assign(growth=schools["api00"] - schools["api99"])
    schools = schools.astype({"stype": "category", "enroll": float})
    return schools.join(pd.DataFrame(answers).add_prefix("indicator:")).reset_index(drop=True)


def left_out(
    volunteers: pd.DataFrame,
    surveyed: pd.DataFrame,
    design: WeightedSample,
    covariates: list[str],
    truth: pd.DataFrame,
) -> Iterator[dict]:
    """A result for each indicator and kind of interval. Widths are in the answers' SDs."""
    sample = convenience_weights(
        volunteers, surveyed, design, covariates=covariates, method="calibration"
    )
    names = list(truth["indicator"].unique())
    asked = read_benchmarks(volunteers, surveyed, names, covariates)
    for name in names:
        key, known = f"indicator:{name}", truth[truth["indicator"] == name]
        others = asked.drop(columns=key)
        allowances = {
            "benchmarks": measured_allowance(others, sample, design, ADJUSTED_ALLOWANCE),
            "none": ADJUSTED_ALLOWANCE,
            "0.2.0": 0.0,
        }
        value = known["estimate"].to_numpy()
        sd = known["se"].to_numpy() * np.sqrt(known["n"] / known["design_effect"]).to_numpy()
        for interval, allowance in allowances.items():
            rows = indicator_table(
                as_volunteers(sample, allowance), volunteers[[key]], estimator=""
            )
            lower, upper = rows[["lower", "upper"]].to_numpy().T
            miss = np.maximum(lower - value, 0) + np.maximum(value - upper, 0)
            yield {
                "interval": interval,
                "allowance": allowance,
                "covers": 100 * np.mean(miss == 0),
                "width": np.mean((upper - lower) / sd),
                "score": np.mean((upper - lower + 40 * miss) / sd),
            }


def school_samples(
    schools: pd.DataFrame, strength: float, count: int, rng: np.random.Generator
) -> Iterator[dict]:
    """1,000 schools that volunteer by a variable that is not adjusted on, and 500 at random."""
    size = len(schools)
    truth = indicator_table(probability_sample(np.ones(size)), schools, estimator="")
    for number in range(count):
        score = special.ndtri(schools[DRIVERS[number % len(DRIVERS)]].rank() / (size + 1))
        appeal = rng.choice([-1, 1]) * strength * score + 0.5 * (schools["stype"] == "H")
        volunteers = schools.loc[(appeal + rng.logistic(size=size)).nlargest(1000).index]
        surveyed = schools.sample(500, random_state=rng)
        design = probability_sample(np.full(500, size / 500))
        frames = (each.reset_index(drop=True) for each in (volunteers, surveyed))
        yield from left_out(*frames, design, SCHOOL_COVARIATES, truth)


def vacancies(surveys: Path) -> Iterator[dict]:
    """A voluntary register, adjusted on each shared variable in turn, against the survey."""
    shared = ["private", "size", "nace", "region"]
    register, survey = (
        pd.read_csv(surveys / f"nonprob_{name}.csv", dtype=dict.fromkeys(shared, "category"))
        for name in ("admin", "jvs")
    )
    design = probability_sample(survey["weight"])
    for covariate in shared:
        keys = {name: f"indicator:{name}" for name in shared if name != covariate}
        frames = [frame.rename(columns=keys) for frame in (register, survey)]
        truth = indicator_table(design, frames[1], estimator="")
        yield from left_out(*frames, design, [covariate], truth)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    constants = {"adjusted": ADJUSTED_ALLOWANCE, "unadjusted": UNADJUSTED_ALLOWANCE}
    print_table(
        "Allowances from the mean errors of Pew's opt-in samples",
        [
            {"sample": name, "refitted": from_mean_error(error), "in the source": constants[name]}
            for name, error in PEW_MEAN_ERRORS.items()
        ],
    )
    rng, surveys = np.random.default_rng(2016), REFERENCE / "data" / "surveys"
    if not surveys.is_dir():
        print(f"No surveys in {surveys}; set HIDDENPOP_REFERENCE.")
        return
    schools = read_schools(surveys)
    cases = {
        f"Schools, selection of {strength}": school_samples(schools, strength, count, rng)
        for strength in STRENGTHS
    } | {"Job vacancies": vacancies(surveys)}
    rows = pd.DataFrame({"data": name} | row for name, each in cases.items() for row in each)
    table = rows.groupby(["data", "interval"], sort=False).mean().reset_index()
    print_table("95% intervals for volunteers", table.to_dict("records"))


if __name__ == "__main__":
    main()
