"""The step's result tables."""

from hiddenpop.disclosure import models
from hiddenpop.disclosure.tables import (
    NOTES,
    Public,
    ResultTable,
    number,
    text,
    whole,
)

TABLES = {
    "regressions": ResultTable(
        meaning="",
        columns={
            "regression": text("", Public.YES),
            "method": text("", Public.YES),
            "term": text("", Public.YES),
            "estimate": number("", Public.YES),
            "se": number("", Public.YES),
            "lower": number("", Public.YES),
            "upper": number("", Public.YES),
            "category": text("", Public.YES),
            "n": whole(""),
            **NOTES,
            "baseline": text("", Public.YES),
            "fewest": number(""),
            "source": text(""),
        },
        fewest="fewest",
        protect=models.coefficients,
        always=True,
    ),
    "regression_models": ResultTable(
        meaning="",
        columns={
            "regression": text("", Public.YES),
            "outcome": text("", Public.YES),
            "model": text("", Public.YES),
            "baseline": text("", Public.YES),
            "n": whole("", Public.COUNT),
            "fewest": number(""),
            "source": text(""),
        },
        rests_on_n=True,
        fewest="fewest",
    ),
}
