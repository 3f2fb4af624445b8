"""The tables of an RDS survey's checks, and the data of their figures."""

from hiddenpop.disclosure import diagnostics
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
from hiddenpop.steps.probability.tables import ANSWER

NUMERATOR = {
    "numerator": number("For a share, those of them who gave this answer."),
}

TABLES = {
    "diagnostics": ResultTable(
        meaning="The verdict of a check, on one indicator or on a whole RDS survey.",
        columns={
            **SURVEY,
            "indicator": text("The indicator; blank for the whole survey.", Public.YES),
            "category": text("Of several categories, the one that did worst.", Public.YES),
            "check": text("The check, such as `convergence` or `bottleneck`.", Public.YES),
            "value": number(
                "What it measured: a change, a p-value, a correlation, a ratio or a share, by "
                "the check."
            ),
            "passed": truth(
                "Whether it passed; blank if it could not be made, or is only for information.",
                Public.YES,
            ),
            "sentence": text("The verdict, in English.", Public.YES),
            "notes": NOTES["notes"],
            "n": whole("The respondents on whom it rests."),
            "numerator": number(
                "Those of them who gave this answer or, for `heaping`, a multiple of 5."
            ),
        },
        protect=diagnostics.verdicts,
    ),
    "network_sizes": ResultTable(
        meaning="The network sizes that an RDS survey's respondents reported, unweighted.",
        columns={
            **SURVEY,
            "n": whole("The respondents who gave one."),
            "mean": number("The mean.", Public.ROUGH),
            "q25": number("The lower quartile.", Public.ROUGH),
            "median": number("The median.", Public.ROUGH),
            "q75": number("The upper quartile.", Public.ROUGH),
        },
        rests_on_n=True,
        protect=diagnostics.mean_sizes,
    ),
    "recruitment_by_wave": ResultTable(
        meaning="A wave of recruitment, or several small ones together.",
        columns={
            **SURVEY,
            "first_wave": whole("The first of them. Seeds are wave 0.", Public.YES),
            "last_wave": whole("The last of them.", Public.YES),
            "n": whole("The respondents in them.", Public.COUNT),
        },
    ),
    "recruitment_by_seed": ResultTable(
        meaning="A chain of recruitment, or several small ones together.",
        columns={
            **SURVEY,
            "chain": whole("Its number, from 1 for the largest.", Public.YES),
            "seeds": whole("The chains in the row.", Public.YES),
            "waves": whole("The last wave that they reached."),
            "n": whole("The respondents in them.", Public.COUNT),
        },
        listed=False,
    ),
    "degree_by_enrolment": ResultTable(
        meaning="The network sizes of a block of respondents, in order of enrolment.",
        columns={
            **SURVEY,
            "enrolled": whole("The respondents enrolled by the end of the block.", Public.COUNT),
            "n": whole("Those in the block who gave a network size."),
            "mean": number(
                "Their mean network size, each raised to the ties seen in the tree.", Public.ROUGH
            ),
            "geometric_mean": number("The geometric mean of the same.", Public.ROUGH),
        },
        rests_on_n=True,
        protect=diagnostics.mean_sizes,
        listed=False,
    ),
    "convergence": ResultTable(
        meaning="An estimate as it stood at a point in enrolment, under the final weights.",
        columns={
            **SURVEY,
            **ANSWER,
            "n": whole("The respondents who had answered by then.", Public.COUNT),
            **NUMERATOR,
            "estimate": number("The estimate from them.", Public.YES),
        },
        protect=diagnostics.running_estimates,
        listed=False,
    ),
    "bottlenecks": ResultTable(
        meaning="An estimate within one chain, or several small ones together.",
        columns={
            **SURVEY,
            **ANSWER,
            "chain": whole("The chain's number in `recruitment_by_seed`."),
            "n": whole("Its respondents who answered.", Public.COUNT),
            **NUMERATOR,
            "estimate": number("The weighted estimate from them.", Public.YES),
            "overall": number("The whole survey's estimate."),
        },
        protect=diagnostics.chain_estimates,
        listed=False,
    ),
    "sensitivity": ResultTable(
        meaning="An estimate made again under another assumption.",
        columns={
            **SURVEY,
            **ANSWER,
            "check": text(
                "What was varied: `population_size`, `seeds` or `missing_degree`.", Public.YES
            ),
            "scenario": text(
                "The size assumed, the waves left out, or the rule for missing network sizes."
            ),
            "n": whole("The respondents who answered, and still carry weight."),
            **NUMERATOR,
            "n_affected": number("Those who answered and were left out or weighted anew."),
            "numerator_affected": number(
                "For a share, those of them who gave this answer; else their sum."
            ),
            "estimate": number("The estimate under that assumption."),
            "change": number("That less the lead estimate.", Public.YES),
        },
        protect=diagnostics.reruns,
        listed=False,
    ),
    "homophily": ResultTable(
        meaning="How much recruits resemble their recruiters in an answer.",
        columns={
            **SURVEY,
            **ANSWER,
            "n": whole("The pairs of recruiter and recruit who both answered."),
            "numerator": number("For a share, the pairs in which the recruit gave this answer."),
            "correlation": number("Between the recruiter's answer and the recruit's.", Public.YES),
            "homophily": number(
                "For a share, the pairs who agree over the number that would by chance."
            ),
        },
        protect=diagnostics.measures,
        listed=False,
    ),
    "differential_activity": ResultTable(
        meaning="The network sizes of people with an answer, against those of the others.",
        columns={
            **SURVEY,
            **ANSWER,
            "n": whole("The respondents who answered."),
            **NUMERATOR,
            "degree_with": number("The weighted mean network size of those who gave this answer."),
            "degree_without": number("That of the others."),
            "ratio": number("The first over the second.", Public.YES),
        },
        protect=diagnostics.measures,
        listed=False,
    ),
    "heaping": ResultTable(
        meaning="A range of reported network sizes, and how many of them are multiples of 5.",
        columns={
            **SURVEY,
            "low": whole("The least size in the range.", Public.YES),
            "high": number("The greatest; blank for the last range.", Public.YES),
            "n": whole("The respondents who reported such a size."),
            "numerator": whole("Those of them who gave a multiple of 5."),
            "share": number("Their share of `n`.", Public.SHARE),
        },
        rests_on_n=True,
        listed=False,
    ),
}
