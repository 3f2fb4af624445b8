"""The step's result tables."""

from hiddenpop.disclosure import models
from hiddenpop.disclosure.tables import (
    SURVEY,
    Public,
    ResultTable,
    number,
    text,
    whole,
)

TABLES = {
    "covariates": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "covariate": text("", Public.YES),
            "level": text("", Public.YES),
            "statistic": text("", Public.YES),
            "reference_n": whole(""),
            "reference_numerator": number(""),
            "reference_estimate": number("", Public.YES),
            "sample_n": whole(""),
            "sample_numerator": number(""),
            "sample_estimate": number("", Public.YES),
            "reference_total": number("", Public.ROUGH),
            "p_value": number("", Public.ROUGH),
            "fewest": number(""),
            "n": whole(""),
        },
        fewest="fewest",
        protect=models.covariates,
    ),
    "balance": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "covariate": text("", Public.YES),
            "level": text("", Public.YES),
            "estimator": text("", Public.YES),
            "before": number("", Public.YES),
            "after": number("", Public.YES),
            "n": whole(""),
            "fewest": number(""),
        },
        fewest="fewest",
        protect=models.balance,
    ),
    "overlap": ResultTable(
        meaning="",
        columns={
            **SURVEY,
            "lower": number("", Public.YES),
            "upper": number("", Public.YES),
            "sample_n": whole(""),
            "reference_n": whole(""),
            "sample_share": number("", Public.SHARE),
            "adjusted_share": number("", Public.SHARE),
            "reference_share": number("", Public.SHARE),
            "n": whole(""),
        },
        rests_on_n=True,
        listed=False,
    ),
}
