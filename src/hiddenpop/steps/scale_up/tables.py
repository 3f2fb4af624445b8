"""The step's result tables."""

from hiddenpop.disclosure.tables import (
    SURVEY,
    TARGET,
    Public,
    ResultTable,
    number,
    text,
    whole,
)

TABLES = {
    "scale_up_groups": ResultTable(
        meaning="",
        columns={
            "scale_up": text("", Public.YES),
            **SURVEY,
            "column": text("", Public.YES),
            **TARGET,
            "n": number(""),
            "visibility": number("", Public.ROUGH),
            "visibility_se": number("", Public.ROUGH),
        },
        rests_on_n=True,
    ),
    "scale_up_degrees": ResultTable(
        meaning="",
        columns={
            "scale_up": text("", Public.YES),
            **SURVEY,
            "way": text("", Public.YES),
            "n": whole(""),
            "mean_degree": number("", Public.ROUGH),
        },
        rests_on_n=True,
    ),
    "hold_out": ResultTable(
        meaning="",
        columns={
            "scale_up": text("", Public.YES),
            **SURVEY,
            "group": text("", Public.YES),
            "size": number("", Public.YES),
            "estimate": number("", Public.ROUGH),
            "lower": number("", Public.ROUGH),
            "upper": number("", Public.ROUGH),
            "ratio": number("", Public.ROUGH),
            "n": whole(""),
            "numerator": whole(""),
        },
        rests_on_n=True,
        fewest="numerator",
    ),
}
