"""The step's result tables."""

from hiddenpop.disclosure.tables import (
    SURVEY,
    Public,
    ResultTable,
    number,
    whole,
)

TABLES = {
    "network_fit": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "lower": number("", Public.YES),
            "upper": number(""),
            "observed": whole("", Public.COUNT),
            "expected": number("", Public.ROUGH),
        },
        listed=False,
    ),
}
