"""Network scale-up with its hold-out check, against the same ratios from R's survey package."""

import numpy as np
import pandas as pd

from benchmarks.common import cpu_seconds, print_table, run_peer
from hiddenpop.simulate.scale_up import simulate_scale_up
from hiddenpop.size.scale_up.degrees import known_group_degrees
from hiddenpop.size.scale_up.estimators import scale_up
from hiddenpop.size.scale_up.hold_out import hold_out
from hiddenpop.weights.probability import probability_sample

POPULATION = 10**7
SURVEY = """
design <- svydesign(id = ~cluster, strata = ~stratum, weights = ~weight, data = people)
all <- rowSums(known)
ratio <- function(y, degree) coef(svyratio(data.frame(y), data.frame(degree), design))
c(ratio(people$hidden, all / sum(groups$size)), sapply(seq_along(known), function(j)
    ratio(known[[j]], (all - known[[j]]) / sum(groups$size[-j]))))"""


def row(n: int) -> dict[str, object]:
    survey = simulate_scale_up(n, hidden_size=40_000, population=POPULATION, known_groups=22, rng=n)

    def run() -> list[float]:
        sample = probability_sample(survey.weights, strata=survey.strata, clusters=survey.clusters)
        degrees = known_group_degrees(survey.known, survey.known_sizes, population=POPULATION)
        hidden = scale_up(sample, survey.hidden, degrees, population=POPULATION)
        checks = hold_out(sample, survey.known, survey.known_sizes, population=POPULATION)
        return [hidden.estimate, *checks.estimate]

    ours = cpu_seconds(run)
    people = {"cluster": survey.clusters, "stratum": survey.strata, "weight": survey.weights}
    peer = run_peer(
        "survey",
        SURVEY,
        answer="unname(result)",
        people=pd.DataFrame(people | {"hidden": survey.hidden}),
        known=survey.known,
        groups=pd.DataFrame({"size": survey.known_sizes.values()}),
    )
    found: dict[str, object] = {"respondents": f"{n:,}", "our CPU s": ours}
    if peer:
        gap = float(np.abs(np.divide(run(), peer[1]) - 1).max())
        found |= {"survey CPU s": peer[0], "times faster": peer[0] / ours, "largest gap": gap}
    return found


def main() -> None:
    print_table("One hidden group and 22 held-out groups", [row(n) for n in (2_400, 24_000)])


if __name__ == "__main__":
    main()
