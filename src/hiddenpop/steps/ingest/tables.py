"""The step's result tables."""

from hiddenpop.disclosure import diagnostics, findings, models
from hiddenpop.disclosure.tables import (
    NOTES,
    SURVEY,
    TARGET,
    Public,
    ResultTable,
    text,
    whole,
)

TABLES = {
    "surveys": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "n": whole("", Public.COUNT),
            "seeds": whole("", Public.YES),
            "waves": whole("", Public.YES),
            **TARGET,
            "design": text("", Public.YES),
            "ordered_by": text("", Public.YES),
        },
        protect=models.designs,
        always=True,
    ),
    "findings": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "kind": text("", Public.YES),
            "severity": text("", Public.YES),
            "rows": text(""),
            "message": text(""),
            "notes": text(""),
            "count": whole("", Public.COUNT),
        },
        protect=findings.findings,
        always=True,
    ),
    "warnings": ResultTable(
        meaning="",
        columns={
            "about": text("", Public.YES),
            "text": text("", Public.YES),
            "notes": NOTES["notes"],
        },
        protect=findings.warnings,
    ),
    "trees": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "recruiter": whole("", Public.YES),
            "wave": whole("", Public.YES),
        },
        protect=diagnostics.trees,
        listed=False,
    ),
}
