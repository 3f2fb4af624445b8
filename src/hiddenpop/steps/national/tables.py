"""The step's result tables."""

from hiddenpop.disclosure import sizes
from hiddenpop.disclosure.tables import (
    NOTES,
    TARGET,
    Public,
    ResultTable,
    number,
    text,
    truth,
    whole,
)

TABLES = {
    "national": ResultTable(
        meaning="",
        columns={
            "population": text("", Public.YES),
            "year": whole("", Public.YES),
            "estimate": number("", Public.YES),
            "lower": number("", Public.YES),
            "upper": number("", Public.YES),
            "share_of_adults": number("", Public.ROUGH),
            "extrapolated": number("", Public.ROUGH),
            "areas": whole("", Public.YES),
            "surveyed": whole("", Public.YES),
            "known": truth("", Public.YES),
            "status": text("", Public.YES),
            **NOTES,
        },
        protect=sizes.national_totals,
    ),
    "area_sizes": ResultTable(
        meaning="",
        columns={
            **TARGET,
            "stratum": text("", Public.YES),
            "adults": number("", Public.YES),
            "basis": text("", Public.YES),
            "direct": number("", Public.ROUGH),
            "direct_lower": number("", Public.ROUGH),
            "direct_upper": number("", Public.ROUGH),
            "estimate": number("", Public.ROUGH),
            "lower": number("", Public.ROUGH),
            "upper": number("", Public.ROUGH),
            "share": number("", Public.ROUGH),
            "share_lower": number("", Public.ROUGH),
            "share_upper": number("", Public.ROUGH),
            **NOTES,
            "borrowed_year": whole("", Public.YES),
        },
    ),
}
