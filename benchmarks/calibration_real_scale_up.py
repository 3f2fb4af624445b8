"""Scale-up on a real survey, with each group of known size hidden in turn.

A group's degrees and its error beyond sampling both come from the other groups alone.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.calibration_real_captures import LEVEL, scored
from benchmarks.common import REFERENCE, print_table
from hiddenpop.size.scale_up.degrees import KnownGroups, read_known_groups
from hiddenpop.size.scale_up.error import REAL_SURVEYS, USUAL_SPREAD, learnt_error, with_error
from hiddenpop.size.scale_up.estimators import scale_up
from hiddenpop.size.scale_up.hold_out import hold_out
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.sample import WeightedSample

POPULATION, TOP_CODE = 1e7, 30
DRAWS = 10


def read_survey(reference: Path) -> tuple[WeightedSample, pd.DataFrame, dict[str, float]]:
    survey = pd.read_csv(reference / "data/surveys/nsum_survey.csv")
    sizes = dict(pd.read_csv(reference / "data/surveys/nsum_known_populations.csv").to_numpy())
    design = probability_sample(survey.indweight, strata=survey.region, clusters=survey.cluster)
    return design, survey, sizes


def summary(name: str, lower: object, upper: object, truth: object) -> dict[str, object]:
    table = scored(*(np.asarray(each) for each in (lower, upper, truth)))
    return {
        "interval": name,
        "covers": f"{table.covers.sum()} of {len(table)}",
        "log width": table.width.mean(),
        "score": table.score.mean(),
    }


def with_fewer(
    sample: WeightedSample, known: KnownGroups, count: int, usual: float, name: str
) -> dict[str, object]:
    """Each group from `count` of the others, drawn at random; 0 uses all for the degrees alone."""
    rng, rows = np.random.default_rng(2027), []
    for group, size in enumerate(known.sizes):
        others = known.without(group)
        for _ in range(DRAWS if 0 < count < len(others.sizes) else 1):
            kept = rng.permutation(len(others.sizes))[: count or None]
            few = KnownGroups(others.reports[:, kept], others.sizes[kept], POPULATION)
            answers = known.reports[:, group]
            found = scale_up(sample, answers, few.degrees().values, population=POPULATION)
            found = with_error(found, learnt_error(sample, few if count else None, usual), LEVEL)
            rows.append((found.lower, found.upper, size))
    return summary(name, *np.transpose(rows))


def main() -> None:
    sample, survey, sizes = read_survey(REFERENCE)
    table = hold_out(sample, survey, sizes, population=POPULATION, top_code=TOP_CODE)
    spread = {"refitted": float(np.log(table.ratio).std()), "in use": REAL_SURVEYS[0]}
    print_table("The SD of this survey's errors in log N", [dict(spread)])
    known = read_known_groups(survey, sizes, POPULATION, TOP_CODE, False)
    everything, alone = len(sizes) - 1, "Sampling error alone, as in 0.2.0"
    rows = [
        summary("Default", table.lower, table.upper, table["size"]),
        summary(alone, table.sampling_lower, table.sampling_upper, table["size"]),
    ]
    print_table("Each known group hidden in turn", rows)
    for title, usual in {
        "With fewer known groups": USUAL_SPREAD,
        "The same, with the usual error taken from the other survey alone": REAL_SURVEYS[1],
    }.items():
        counts = (everything, 10, 5, 2, 0)
        print_table(title, [with_fewer(sample, known, n, usual, f"{n} groups") for n in counts])


if __name__ == "__main__":
    main()
