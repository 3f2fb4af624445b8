"""The step's result tables."""

from hiddenpop.disclosure import sizes
from hiddenpop.disclosure.tables import (
    NOTES,
    SURVEY,
    TARGET,
    Public,
    ResultTable,
    number,
    text,
    whole,
)

TABLES = {
    "captures": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "lists": whole("", Public.YES),
            "models": whole("", Public.YES),
            "effective_draws": number("", Public.ROUGH),
            "r_hat": number("", Public.YES),
            "source": text(""),
        },
        protect=sizes.sampler,
    ),
    "capture_counts": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "kind": text("", Public.YES),
            "first": text("", Public.YES),
            "second": text("", Public.YES),
            "people": whole("", Public.COUNT),
            "n": whole(""),
            "numerator": number(""),
            "source": text(""),
        },
        rests_on_n=True,
        protect=sizes.list_counts,
    ),
    "capture_models": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "model": text("", Public.YES),
            "kind": text("", Public.YES),
            "estimate": number("", Public.ROUGH),
            "lower": number("", Public.ROUGH),
            "upper": number("", Public.ROUGH),
            "parameters": whole("", Public.YES),
            "deviance": number(""),
            "bic": number(""),
            "weight": number("", Public.YES),
            **NOTES,
            "n": whole(""),
            "numerator": number(""),
            "source": text(""),
        },
        protect=sizes.list_models,
    ),
    "list_dependence": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "first": text("", Public.YES),
            "second": text("", Public.YES),
            "odds_ratio": number("", Public.ROUGH),
            "lower": number("", Public.ROUGH),
            "upper": number("", Public.ROUGH),
            "n": number(""),
            "numerator": number(""),
            "source": text(""),
        },
        rests_on_n=True,
        protect=sizes.list_dependence,
    ),
}
