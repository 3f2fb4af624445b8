"""Gathering the jobs' tables into the study's result tables."""

import pandas as pd

from hiddenpop.pipeline.running import RunningJob
from hiddenpop.tables.frames import starting_with

WORKING_TABLES = {"respondents", "weights", "evidence", "variants", "survey_doubts", "imputed"}
"""These stay with the job that made them."""

COLUMNS = {
    "sizes": "population area year survey method label estimate lower upper status rating note",
    "indicators": "survey indicator category by group estimator default n estimate se lower upper "
    "design_effect note statistic numerator status",
    "regressions": "regression method term estimate se lower upper",
    "surveys": "survey n seeds waves population area year design",
    "findings": "survey kind severity rows message count",
}
"""The tables that every study has, and the columns that they start with."""


def gather(job: RunningJob) -> dict[str, pd.DataFrame]:
    names = {name for earlier in job.after for name in job.tables_of(earlier)} - WORKING_TABLES
    tables = {name: job.read_all(name) for name in sorted(names)}
    if "surveys" in tables:
        tables["surveys"] = tables["surveys"].merge(pd.DataFrame(job.spec["surveys"]), on="survey")
    if "indicators" in tables and job.spec["cascades"]:
        tables["indicators"] = tables["indicators"].merge(
            pd.DataFrame(job.spec["cascades"]), how="left"
        )
    for name, columns in COLUMNS.items():
        tables[name] = starting_with(tables.get(name, pd.DataFrame()), columns.split())
    whole_numbers = {"year", "from_year", "seeds", "waves"}
    return {
        name: table.astype(dict.fromkeys(whole_numbers & set(table), "Int64"))
        for name, table in tables.items()
    }
