"""The step's result tables."""

from hiddenpop.disclosure import sizes
from hiddenpop.disclosure.tables import (
    NOTES,
    SURVEY,
    TARGET,
    Public,
    ResultTable,
    number,
    numbers,
    text,
    truth,
    whole,
)

TABLES = {
    "sizes": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "method": text("", Public.YES),
            "label": text("", Public.YES),
            "estimate": number("", Public.YES),
            "lower": number("", Public.YES),
            "upper": number("", Public.YES),
            "status": text("", Public.YES),
            "rating": text("", Public.YES),
            **NOTES,
            "share_of_adults": number("", Public.ROUGH),
            "used_estimate": number(""),
            "used_lower": number(""),
            "used_upper": number(""),
            "overlap": number(""),
            "source": text(""),
            "revised": truth(""),
            "weight": number("", Public.YES),
            "influence": number("", Public.YES),
        },
        protect=sizes.sizes,
        always=True,
    ),
    "targets": ResultTable(
        meaning="",
        columns={
            **TARGET,
            "trust": text("", Public.YES),
            "sources": whole("", Public.YES),
            "adults": number("", Public.YES),
            "expert_median": number("", Public.YES),
            "expert_low": number("", Public.YES),
            "expert_high": number("", Public.YES),
            "agreed_low": number("", Public.YES),
            "agreed_high": number("", Public.YES),
        },
    ),
    "spreads": ResultTable(
        meaning="",
        columns={
            "method": text("", Public.YES),
            "scale": number("", Public.ROUGH),
            "targets": whole("", Public.YES),
        },
    ),
    "size_sensitivity": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "method": text("", Public.YES),
            "change": text("", Public.YES),
            "estimate": number("", Public.ROUGH),
            "lower": number("", Public.ROUGH),
            "upper": number("", Public.ROUGH),
        },
    ),
    "trends": ResultTable(
        meaning="",
        columns={
            **TARGET,
            "from_year": whole("", Public.YES),
            "ratio": number("", Public.ROUGH),
            "lower": number("", Public.ROUGH),
            "upper": number("", Public.ROUGH),
            "chance_of_rise": number("", Public.ROUGH),
            "direction": text("", Public.YES),
            "sentence": text("", Public.YES),
        },
    ),
    "distributions": ResultTable(
        meaning="",
        columns={
            **TARGET,
            **SURVEY,
            "method": text("", Public.YES),
            "kind": text("", Public.YES),
            "log_size": numbers("", Public.YES),
            "density": numbers("", Public.YES),
        },
        listed=False,
    ),
}
