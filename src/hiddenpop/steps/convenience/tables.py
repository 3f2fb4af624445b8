"""The tables of how volunteers differ from their reference survey."""

from hiddenpop.disclosure import models
from hiddenpop.disclosure.tables import (
    SURVEY,
    Public,
    ResultTable,
    number,
    text,
    whole,
)

COVARIATE = {
    "covariate": text("The covariate.", Public.YES),
    "level": text("Its category; blank for a number.", Public.YES),
}

TABLES = {
    "covariates": ResultTable(
        meaning="A covariate's mean, or a category's share, among the volunteers and in the "
        "reference.",
        columns={
            **SURVEY,
            **COVARIATE,
            "statistic": text("`share` or `mean`.", Public.YES),
            "reference_n": whole("The reference's respondents who answered."),
            "reference_numerator": number("Those of them in the category."),
            "reference_estimate": number("The reference's weighted share or mean.", Public.YES),
            "sample_n": whole("The volunteers who answered."),
            "sample_numerator": number("Those of them in the category."),
            "sample_estimate": number(
                "The volunteers' share or mean, before any adjustment.", Public.YES
            ),
            "reference_total": number(
                "The sum of the reference's weights in the category.", Public.ROUGH
            ),
            "p_value": number(
                "Of the whole covariate's difference: Rao and Scott's test, or a t test for a "
                "number.",
                Public.ROUGH,
            ),
            "fewest": number("The smallest head count that the row could give away."),
            "n": whole("The smaller of `sample_n` and `reference_n`."),
        },
        fewest="fewest",
        protect=models.covariates,
    ),
    "balance": ResultTable(
        meaning="How far the volunteers are from the reference on a covariate, under one "
        "weighting.",
        columns={
            **SURVEY,
            **COVARIATE,
            "estimator": text("The weighting: `calibration` or `ipw`.", Public.YES),
            "before": number(
                "Their unweighted mean less the reference's, in the reference's standard "
                "deviations.",
                Public.YES,
            ),
            "after": number("The same, once they are weighted.", Public.YES),
            "n": whole("Those who answered, in whichever sample has fewer."),
            "fewest": number("The smallest head count that the row could give away."),
        },
        fewest="fewest",
        protect=models.balance,
    ),
    "overlap": ResultTable(
        meaning="A band of resemblance: the chance of being a volunteer, were the two samples "
        "equal in size. Of ten bands, thin ones are merged.",
        columns={
            **SURVEY,
            "lower": number("Where the band starts.", Public.YES),
            "upper": number("Where it ends.", Public.YES),
            "sample_n": whole("The volunteers in it."),
            "reference_n": whole("The reference's respondents in it."),
            "sample_share": number("Its share of the volunteers.", Public.SHARE),
            "adjusted_share": number(
                "Its share of the volunteers, once they are weighted.", Public.SHARE
            ),
            "reference_share": number("Its weighted share of the reference.", Public.SHARE),
            "n": whole("The largest `n` among the integration's rows of `covariates`."),
        },
        rests_on_n=True,
        listed=False,
    ),
}
