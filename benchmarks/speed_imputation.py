"""Ten imputations against mice and gerbil, each at its own defaults."""

from functools import partial

from benchmarks.calibration_imputation import GERBIL, TYPES, for_peer
from benchmarks.common import cpu_seconds, print_table, run_peer
from hiddenpop.indicators.imputation.mass import mass_impute
from hiddenpop.simulate.convenience import COVARIATES, simulate_convenience

MICE = "mice(d, m = 10, method = '{}', printFlag = FALSE)"
# Our method: the package, its call, and the speed-up that we aim for.
PEERS = {
    "pmm": ("mice", MICE.format("pmm"), 10),
    "cart": ("mice", MICE.format("cart"), 5),
    "forest": ("mice", MICE.format("rf"), 3),
    "latent": ("gerbil", GERBIL, 20),
}
# The reference's size, the convenience sample's, and the methods.
SIZES = [(500, 500, PEERS), (5000, 5000, ["cart", "forest"]), (20_000, 5000, ["pmm", "latent"])]


def main() -> None:
    rows: list[dict[str, object]] = []
    for reference_size, sample_size, methods in SIZES:
        study = simulate_convenience(
            20 * sample_size, sample_size=sample_size, reference_size=reference_size, rng=None
        )
        for method in methods:
            package, call, target = PEERS[method]
            impute = partial(mass_impute, covariates=COVARIATES, method=method)
            ours = cpu_seconds(partial(impute, study.sample, study.reference), repeats=5)
            # A small call first, so that the peer's time holds no loading of packages.
            warm = f"d <- typed(both)[c(1:200, nrow(both) - 0:19), ]; invisible({call})"
            setup = f"{TYPES}; {warm}; d <- typed(both)"
            # The peer's trees and forests take many minutes at ten times the usual size.
            is_slow = method in ("cart", "forest") and sample_size > 500
            peer = None if is_slow else run_peer(package, call, setup=setup, both=for_peer(study))
            rows.append(
                {
                    "method": method,
                    "reference + sample": f"{reference_size:,} + {len(study.sample):,}",
                    "ours, CPU s": ours,
                    "peer": package,
                    "its CPU s": peer and float(peer[0]),
                    "times faster": peer and peer[0] / ours,
                    "target": target,
                }
            )
    print_table("Ten mass imputations", rows)


if __name__ == "__main__":
    main()
