"""The step's result tables."""

from hiddenpop.disclosure.tables import TARGET, Public, ResultTable, number, text, whole
from hiddenpop.steps.triangulate.columns import interval

ANALYSIS = {
    "scale_up": text("The analysis, as named under `scale_up` in the settings.", Public.YES),
    "survey": text("The survey or pool of the general population.", Public.YES),
}

TABLES = {
    "scale_up_groups": ResultTable(
        meaning="A hidden group that a scale-up survey asked about. Its estimates are in `sizes`.",
        columns={
            **ANALYSIS,
            "column": text("The question on how many members the respondent knows.", Public.YES),
            **TARGET,
            "n": number("The members who gave their visibility, if a survey asked them."),
            "visibility": number(
                "How many of the surveyed population would report a member, on average.",
                Public.ROUGH,
            ),
            "visibility_se": number("Its standard error.", Public.ROUGH),
        },
        rests_on_n=True,
    ),
    "scale_up_degrees": ResultTable(
        meaning="How many people respondents know, by one way of asking.",
        columns={
            **ANALYSIS,
            "way": text("`known_groups` or `summation`.", Public.YES),
            "n": whole("The respondents who have a degree."),
            "mean_degree": number("The weighted mean of their degrees.", Public.ROUGH),
        },
        rests_on_n=True,
    ),
    "hold_out": ResultTable(
        meaning="A group of known size, estimated by scale-up as if it were hidden.",
        columns={
            **ANALYSIS,
            "group": text("The known group's column.", Public.YES),
            "size": number("Its true size, as the team gave it.", Public.YES),
            "estimate": number(
                "The basic estimate, with degrees from the other groups.", Public.ROUGH
            ),
            **interval(Public.ROUGH, "Its interval, which allows for the other groups' misses"),
            "sampling_lower": number("The lower end for sampling error alone.", Public.ROUGH),
            "sampling_upper": number("The upper end for sampling error alone.", Public.ROUGH),
            "ratio": number("The estimate over the true size.", Public.ROUGH),
            "n": whole("The respondents who answered about the group."),
            "numerator": whole("Those who know someone in it."),
        },
        rests_on_n=True,
        fewest="numerator",
    ),
}
