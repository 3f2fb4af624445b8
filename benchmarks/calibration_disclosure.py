"""What a reader can solve for in the published tables of simulated studies, and what that costs.

Fails if the reader fixes any secret behind hiddenpop's gate, or if the solver cannot tell.

python -m benchmarks.calibration_disclosure [QUESTIONNAIRES [FIRST_SEED]]
"""

import sys

from benchmarks.common import print_table
from benchmarks.disclosure.gates import HIDDENPOP, PLAIN_ROUNDING
from benchmarks.disclosure.trials import summary, trial


def main(questionnaires: int = 500, first_seed: int = 0) -> None:
    seeds = range(first_seed, first_seed + questionnaires)
    trials = [trial(seed, HIDDENPOP) for seed in seeds]
    ours, plain = summary(trials), summary([trial(seed, PLAIN_ROUNDING) for seed in seeds])
    rows = [{"": name, "hiddenpop": ours[name], "plain rounding": plain[name]} for name in ours]
    print_table("A reader who solves for the cells of simulated studies", rows)
    failures = [
        f"Seed {each.seed}, {outcome}: {secret}"
        for each in trials
        for outcome, secret in (
            *each.verdict.wins.items(),
            *(("undecided", secret) for secret in each.verdict.undecided),
        )
    ]
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
