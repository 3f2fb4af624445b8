"""The step's result tables."""

from hiddenpop.disclosure import sizes
from hiddenpop.disclosure.tables import (
    Public,
    ResultTable,
    number,
    text,
    whole,
)

TABLES = {
    "recaptures": ResultTable(
        meaning="The overlap of two RDS surveys. Its estimate is in `sizes`, and in public its "
        "counts have noise and are rounded.",
        columns={
            "survey": text("The second survey, which asked who had been in the first.", Public.YES),
            "label": text("The estimate's label in `sizes`.", Public.YES),
            "first": text("The first survey.", Public.YES),
            "first_size": whole("Its respondents.", Public.YES),
            "n": whole("The second survey's respondents who answered the question.", Public.YES),
            "numerator": whole("Those who said yes."),
            "in_both": whole("The same, but blank in public if they are few.", Public.YES),
            "lincoln_petersen": number(
                "The simple estimate, `first_size` × `n` / `in_both`.", Public.ROUGH
            ),
        },
        protect=sizes.recaptures,
    ),
}
