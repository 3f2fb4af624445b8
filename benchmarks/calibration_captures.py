"""Bias, error and coverage of capture-recapture on simulated lists. Argument: replicates."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.common import print_table
from hiddenpop.simulate.captures import simulate_captures
from hiddenpop.size.captures.estimate import capture_recapture
from hiddenpop.size.evidence import Evidence

TWO_LISTS: dict[str, tuple[int, list[float], dict[str, Any]]] = {
    "independent, overlap about 54": (4000, [0.12, 0.1125], {}),
    "independent, overlap about 12": (300, [0.2, 0.2], {}),
    "independent, overlap about 4": (2000, [0.05, 0.04], {}),
    "independent, most people seen": (500, [0.7, 0.6], {}),
    "odds ratio 0.5": (4000, [0.12, 0.1125], {"odds_ratios": {(0, 1): 0.5}}),
    "odds ratio 1.25": (4000, [0.12, 0.1125], {"odds_ratios": {(0, 1): 1.25}}),
    "odds ratio 2": (4000, [0.12, 0.1125], {"odds_ratios": {(0, 1): 2}}),
    "heterogeneity 0.5": (4000, [0.12, 0.1125], {"heterogeneity": 0.5}),
    "heterogeneity 1": (4000, [0.12, 0.1125], {"heterogeneity": 1}),
}
MORE_LISTS: dict[str, dict[str, Any]] = {
    "independent": {},
    "one pair with odds ratio 2": {"odds_ratios": {(0, 1): 2}},
    "heterogeneity 0.5": {"heterogeneity": 0.5},
    "both of those": {"heterogeneity": 0.5, "odds_ratios": {(0, 1): 2}},
    "heterogeneity 0.75": {"heterogeneity": 0.75},
    "heterogeneity 1": {"heterogeneity": 1},
}
# The latent class model costs a hundred times the others, so it runs on fewer of the replicates.
LATENT_CLASS_EVERY = 16


def accuracy(found: Sequence[Evidence], truth: float) -> dict[str, object]:
    """A lower bound covers if it is below the truth; a run with no figures does not cover."""
    estimate, lower, upper = np.array([(one.estimate, one.lower, one.upper) for one in found]).T
    least, most = np.array([one.sampling_interval for one in found]).T
    error = np.log(estimate / truth)
    return {
        "runs": len(found),
        "median bias": f"{np.expm1(np.nanmedian(error)):+.1%}",
        "RMSE of log N": float(np.sqrt(np.nanmean(error**2))),
        "95% coverage": f"{((lower <= truth) & ~(upper < truth)).mean():.1%}",
        "by sampling alone": f"{((least <= truth) & ~(most < truth)).mean():.1%}",
        "doubted": f"{np.mean([bool(one.doubts) for one in found]):.0%}",
    }


def rows_for(
    name: str, size: int, chances: list[float], options: dict[str, Any], replicates: int
) -> list[dict[str, object]]:
    rng, found = np.random.default_rng([2027, *name.encode()]), defaultdict(list)
    for replicate in range(replicates):
        lists = simulate_captures(size, chances, rng=rng, **options)
        latent_class = replicate % LATENT_CLASS_EVERY == 0
        result = capture_recapture(
            lists.histories, lists.counts, rng=rng, latent_class=latent_class
        )
        for one in result.evidence:
            found[one.label].append(one)
    return [{"lists": name, "label": label} | accuracy(found[label], size) for label in found]


def main() -> None:
    replicates = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    rows = [
        row for name, case in TWO_LISTS.items() for row in rows_for(name, *case, 5 * replicates)
    ]
    print_table("Two lists (Lincoln–Petersen)", [r for r in rows if r.pop("label") != "chapman"])
    for chances in ([0.2, 0.15, 0.1], [0.2, 0.15, 0.1, 0.1]):
        cases = [rows_for(name, 4000, chances, how, replicates) for name, how in MORE_LISTS.items()]
        print_table(f"{len(chances)} lists, N = 4,000", [row for rows in cases for row in rows])


if __name__ == "__main__":
    main()
