"""The step's result tables."""

from hiddenpop.disclosure import sizes
from hiddenpop.disclosure.tables import (
    SURVEY,
    Public,
    ResultTable,
    number,
    text,
    whole,
)

TABLES = {
    "recaptures": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "label": text("", Public.YES),
            "first": text("", Public.YES),
            "first_size": whole("", Public.YES),
            "n": whole("", Public.YES),
            "numerator": whole(""),
            "in_both": whole("", Public.YES),
            "lincoln_petersen": number("", Public.ROUGH),
        },
        protect=sizes.recaptures,
    ),
}
