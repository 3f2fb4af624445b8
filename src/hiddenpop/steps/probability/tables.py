"""The tables of any sample's indicators, design and weights."""

from hiddenpop.disclosure import derived, models
from hiddenpop.disclosure.tables import (
    NOTES,
    SURVEY,
    Public,
    ResultTable,
    number,
    text,
    truth,
    whole,
)

QUESTION = {
    "indicator": text("The indicator.", Public.YES),
    "category": text(
        "The answer, for an indicator of categories; the cut, such as 50%, for a quantile.",
        Public.YES,
    ),
}
STATISTIC = {
    "statistic": text("`share`, `mean` or `quantile`.", Public.YES),
}
ANSWER = QUESTION | STATISTIC
GROUP = {
    "by": text("What divides the respondents into groups; blank for the whole sample.", Public.YES),
    "group": text("The group.", Public.YES),
}
ERROR = {
    "se": number("The standard error.", Public.YES),
    "lower": number("The lower end of the interval, at the study's `level`.", Public.YES),
    "upper": number("Its upper end.", Public.YES),
}
STATUS = {
    "status": text("`ok`, or `doubtful` for a reason that the note gives.", Public.YES),
}

TABLES = {
    "indicators": ResultTable(
        meaning="A share, mean or quantile by one estimator, in a whole sample or in one of its "
        "groups.",
        columns={
            **SURVEY,
            **QUESTION,
            **GROUP,
            "estimator": text(
                "How it was estimated, such as `gile_ss`, `design` or `latent`.", Public.YES
            ),
            "default": truth(
                "Whether this is the lead estimator, which is the one to quote.", Public.YES
            ),
            "n": whole(
                "The respondents who answered; in an integration, the volunteers.", Public.YES
            ),
            "estimate": number(
                "The estimate for the population. A share runs from 0 to 1.", Public.YES
            ),
            **ERROR,
            "design_effect": number(
                "The sampling variance over that of a simple random sample of `n`, drawn with "
                "replacement.",
                Public.YES,
            ),
            **NOTES,
            **STATISTIC,
            "numerator": number("For a share, the respondents who gave this answer.", Public.YES),
            **STATUS,
            "weight_share": number(
                "The weighted share of the population for which the row speaks."
            ),
            "apart": number(
                "For a mean, the respondents who did not give the survey's commonest answer."
            ),
            "sampling_se": number("The part of `se` that comes from sampling alone."),
            "sampling_lower": number("The lower end of the interval for sampling error alone."),
            "sampling_upper": number("Its upper end."),
            "allowance": number(
                "For volunteers, the standard deviation in log odds of the bias that `se`, `lower` "
                "and `upper` allow for; otherwise 0.",
                Public.YES,
            ),
            "among": text(
                "The yes-or-no indicator that must be a yes for this one to apply, if any.",
                Public.YES,
            ),
            "bound": text(
                "`under` or `over`, where a share is so near none or all that `estimate` is a "
                "bound.",
                Public.ONLY,
            ),
        },
        always=True,
    ),
    "comparisons": ResultTable(
        meaning="The difference between two groups' lead estimates. Outside RDS, only for a `by` "
        "with up to 12 groups.",
        columns={
            **SURVEY,
            **ANSWER,
            **GROUP,
            "versus": text("The group that it is compared with.", Public.YES),
            "n": whole("The respondents in `group` who answered.", Public.YES),
            "n_versus": whole("The respondents in `versus` who answered.", Public.YES),
            "numerator": number("For a share, the respondents in `group` who gave this answer."),
            "numerator_versus": number("The same in `versus`."),
            "difference": number("The estimate in `group` less that in `versus`.", Public.YES),
            **ERROR,
            "differs": truth(
                "Whether the interval leaves out 0. It is not corrected for the number of "
                "comparisons.",
                Public.YES,
            ),
            **NOTES,
            **STATUS,
        },
        protect=derived.comparisons,
    ),
    "associations": ResultTable(
        meaning="Rao and Scott's test of whether the answers to a question differ between groups.",
        columns={
            **SURVEY,
            "indicator": text("The indicator: yes or no, or categories.", Public.YES),
            "grouping": text("The `by` whose groups are compared.", Public.YES),
            "numerator": whole("The smallest head count in the two-way table, other than 0."),
            "n": whole("The respondents who have both an answer and a group."),
            "chi_square": number("Pearson's X² on the weighted shares, before any correction."),
            "statistic": number("The second-order F statistic.", Public.ROUGH),
            "numerator_df": number("Its first degrees of freedom.", Public.ROUGH),
            "denominator_df": number("Its second degrees of freedom."),
            "p_value": number(
                "The second-order test's p-value, which is the one to quote.", Public.ROUGH
            ),
            "first_order_p_value": number("The p-value of the first-order chi-squared test."),
            **NOTES,
            **STATUS,
        },
        rests_on_n=True,
        fewest="numerator",
        protect=models.tests,
    ),
    "samples": ResultTable(
        meaning="The design and weights of a pool, an integration, or a survey other than RDS.",
        columns={
            **SURVEY,
            "n": whole("The respondents in the sample.", Public.COUNT),
            "effective_n": number(
                "Kish's effective sample size: the number of equal weights that would be as "
                "precise.",
                Public.COUNT,
            ),
            "clusters": number(
                "The first-stage clusters, if people were drawn in clusters.", Public.YES
            ),
            "degrees_of_freedom": number("Those of its intervals; blank for a census.", Public.YES),
            **NOTES,
            "lone_strata": text("The strata that have only one cluster."),
            "doubt": text(
                "Why nothing estimated from it can be taken at face value, if so, in English.",
                Public.YES,
            ),
            "doubts": text("The same as JSON: each note's code and values.", Public.WORDED),
        },
        protect=models.designs,
    ),
    "noise_keys": ResultTable(
        meaning="A secret from which the noise on published figures is drawn. Never share this "
        "table.",
        columns={
            "survey": text("The sample or set of lists."),
            "column": text(
                "The column of answers; `design` for the design, and blank for everything."
            ),
            "key": text("A digest of those data."),
            "n": whole("The people behind it."),
            "unguessable": truth(
                "Whether the data have too many possible contents for anyone to try them all."
            ),
        },
    ),
}
