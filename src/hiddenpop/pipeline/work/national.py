"""The work of the national job."""

from dataclasses import replace

import pandas as pd

from hiddenpop.disclosure.indicators import CELL, protect_indicators
from hiddenpop.disclosure.noise import Noise
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.size.stored import read_distribution
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.study.targets import TARGET
from hiddenpop.triangulate.areas.changes import round_changes
from hiddenpop.triangulate.areas.combined import combined_indicators
from hiddenpop.triangulate.areas.indicator_tables import area_indicators
from hiddenpop.triangulate.areas.rounds import Round, of_round, one_sample_each


def read_rounds(job: RunningJob) -> list[Round]:
    """Each round with its areas' consensuses, other than those that are only experts' opinion."""
    rounds = [Round(**told) for told in job.spec["rounds"]]
    curves = job.read_all("distributions", ["triangulate"])
    if curves.empty:
        return rounds
    curves = curves[(curves["method"] == "consensus") & (curves["kind"] == "posterior")]
    found = curves.merge(job.read("triangulate", "targets"), on=TARGET)
    found = found[found["sources"] > 0]

    def with_sizes(each: Round) -> Round:
        own = of_round(found, each)
        return replace(
            each,
            sizes={row.area: read_distribution(row) for row in own.itertuples()},
            doubtful=frozenset(own["area"][~own["trust"].isin(["good", "fair"])]),
        )

    return [*map(with_sizes, rounds)]


def indicator_tables(job: RunningJob, rounds: list[Round]) -> dict[str, pd.DataFrame]:
    """Changes between rounds, areas combined, and indicators by area. Empty tables are left out."""
    if not job.spec["samples"]:
        return {}
    rows, protected = _lead_estimates(job)
    options = {"level": job.spec["level"], "rng": job.spec["seed"]}
    parts = {
        "round_changes": [*round_changes(rows)],
        "combined_indicators": [
            part for each in rounds for part in combined_indicators(rows, each, **options)
        ],
    }
    tables = {name: pd.concat(found, ignore_index=True) for name, found in parts.items() if found}
    for name, cells in (("area_indicators", rows), ("protected_area_indicators", protected)):
        found = [
            row
            for each in rounds
            for row in area_indicators(cells, each, covariates=job.spec["covariates"], **options)
        ]
        if found:
            text = ["category", "among", "survey", "status", "borrowed"]
            tables[name] = pd.DataFrame(found).astype(dict.fromkeys(text, "str"))
    return tables


def _lead_estimates(job: RunningJob) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The exact ones, and the protected copy that the report has, from which to fit what it shows."""
    samples = job.spec["samples"]
    among = pd.DataFrame(
        [(each["survey"], *pair) for each in samples for pair in each["among"].items()],
        columns=["survey", "indicator", "among"],
        dtype="str",
    )
    rows = job.read_all("indicators").merge(among).astype(dict.fromkeys(CELL, "str"))
    noise = Noise(job.read_all("noise_keys"), DisclosureSettings(**job.spec["disclosure"]))
    cells = protect_indicators(rows, noise, level=job.spec["level"])
    targets = pd.DataFrame(
        [(each["survey"], *each["target"]) for each in samples], columns=["survey", *TARGET]
    ).astype({"area": "str", "year": float})
    rows = one_sample_each(rows[rows["default"]].join(targets.set_index("survey"), on="survey"))
    share = cells["noisy"].clip(0, 1)
    estimate = share.where(cells["statistic"] == "share", cells["noisy"])
    cells = cells.assign(estimate=estimate, withheld=cells["n"].isna()).join(
        rows[TARGET], how="inner"
    )
    return rows.assign(withheld=False), cells
