"""The step's result tables."""

from hiddenpop.disclosure.tables import Public, ResultTable, number, text, whole

TABLES = {
    "network_fit": ResultTable(
        meaning="A range of reported network sizes, against what the default SS-PSE model expects.",
        columns={
            "survey": text("The RDS survey.", Public.YES),
            "lower": number("The smallest answer in the range.", Public.YES),
            "upper": number("The largest; infinite for the last range."),
            "observed": whole(
                "The respondents who gave such an answer, seeds aside.", Public.COUNT
            ),
            "expected": number("How many the model expects.", Public.ROUGH),
        },
        listed=False,
    ),
}
