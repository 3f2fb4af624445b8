"""The work of the national job."""

from dataclasses import replace

import pandas as pd

from hiddenpop.indicators.rows import KEYS
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.report.disclosure import publishable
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
    rows = _lead_estimates(job)
    options = {"level": job.spec["level"], "rng": job.spec["seed"]}
    parts = {
        "round_changes": [*round_changes(rows)],
        "combined_indicators": [
            part for each in rounds for part in combined_indicators(rows, each, **options)
        ],
    }
    tables = {name: pd.concat(found, ignore_index=True) for name, found in parts.items() if found}
    by_area = [
        area_indicators(rows, each, covariates=job.spec["covariates"], **options) for each in rounds
    ]
    for at, name in enumerate(["area_indicators", "area_indicators_private"]):
        if found := [row for pair in by_area for row in pair[at]]:
            text = ["category", "among", "survey", "status", "borrowed"]
            tables[name] = pd.DataFrame(found).astype(dict.fromkeys(text, "str"))
    return tables


def _lead_estimates(job: RunningJob) -> pd.DataFrame:
    """The report's own rules say which cells are public, so that the two cannot differ."""
    samples, cell = job.spec["samples"], ["survey", *KEYS]
    among = pd.DataFrame(
        [(each["survey"], *pair) for each in samples for pair in each["among"].items()],
        columns=["survey", "indicator", "among"],
        dtype="str",
    )
    rows = job.read_all("indicators").merge(among).astype(dict.fromkeys(cell, "str"))
    tables = {"indicators": rows, "pools": job.read_all("pools")}
    limits = DisclosureSettings(**job.spec["disclosure"])
    shown = publishable({n: t for n, t in tables.items() if len(t)}, {}, limits)["indicators"]
    shown = shown.loc[shown["default"] & shown["n"].notna(), cell].assign(public=True)
    targets = pd.DataFrame(
        [(each["survey"], *each["target"]) for each in samples if each["target"]],
        columns=["survey", *TARGET],
    ).astype({"area": "str", "year": float})
    rows = rows[rows["default"]].merge(targets).merge(shown, how="left")
    return one_sample_each(rows.assign(public=rows["public"].notna()))
