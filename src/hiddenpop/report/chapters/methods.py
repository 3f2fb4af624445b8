"""The methods, written from the settings that were really used."""

from collections.abc import Iterator

from hiddenpop.report import words
from hiddenpop.report.document import Block, Heading, Paragraph, Table
from hiddenpop.report.published import Published
from hiddenpop.study.layouts import RdsLayout
from hiddenpop.study.targets import Target
from hiddenpop.triangulate.experts import CHANCE_MISLED
from hiddenpop.triangulate.pooling import LEAST_BIAS, Bias

ERROR_MODELS = {"log_normal": "log-normal", "cmp": "Conway–Maxwell–Poisson"}
EXPERTS = {
    "low": "Low",
    "q25": "Lower quartile",
    "median": "Median",
    "q75": "Upper quartile",
    "high": "High",
}
INTERVALS = {
    "linearised": "a linearisation that allows for dependence along the recruitment tree",
    "tree": "the tree bootstrap",
    "neighbourhood": "the neighbourhood bootstrap",
    "classic": "each estimator's own bootstrap (Gile's, Salganik's or the HCG one)",
}


def chapter(results: Published) -> Iterator[Block]:
    yield Heading("Methods")
    yield Paragraph(
        f"Every interval is at the {results.level} level. Methods with a chapter of their own are "
        "described there."
    )
    used = set(results.table("sizes")["method"])
    for method, title, text in _paragraphs(results):
        if method in used:
            yield Heading(title, 3)
            yield Paragraph(text)
    yield Table.of(
        "The experts' figures",
        (
            {
                "Population": str(Target.of(row)),
                "Expert": row["expert"],
                **{title: words.count(row[column]) for column, title in EXPERTS.items()},
            }
            for row in results.sheet("experts")
        ),
    )
    yield Table.of(
        "The team's decisions",
        (
            {
                "Population": str(Target.of(row)),
                "Source": words.method_name(row["method"], row["label"]),
                "Confidence": words.percent(row["confidence"] / 100, 0),
                "Reason": row["reason"],
            }
            for row in results.sheet("decisions")
        ),
    )
    limits = results.settings.disclosure
    yield Heading("Protecting respondents", 3)
    yield Paragraph(
        "This report holds no id, coupon code, date of interview or exact head count. Each count "
        f"and share is moved at random by one or two people, and by {limits.smallest_count} at "
        f"most; counts are then rounded to {limits.smallest_count}, so they may not add up. The "
        "intervals allow for this. A share near none or all is given only as under or over a "
        f"bound. A figure with fewer than {limits.withhold_below} people behind it is withheld, "
        f"and one with fewer than {limits.mark_below} is marked. The study team holds the exact "
        "tables."
    )


def _paragraphs(results: Published) -> Iterator[tuple[str, str, str]]:
    """Each with the method whose presence calls for it, and a title."""
    settings = results.settings
    rds = {survey.survey for survey in results.rows("surveys", design="rds")}
    leads = results.table("indicators", default=True)
    estimators = words.listed(
        map(words.ESTIMATORS.__getitem__, leads["estimator"][leads["survey"].isin(rds)])
    )
    layouts = [layout for layout in settings.layouts.values() if isinstance(layout, RdsLayout)]
    stand_in = " or ".join(dict.fromkeys(layout.missing_degree for layout in layouts))
    replicates = f", with {settings.rds.replicates:,} replicates" * (
        settings.rds.interval != "linearised"
    )
    yield (
        "sspse",
        "Respondent-driven surveys",
        f"Shares and means lead with {estimators}. " * bool(estimators) + "Gile's successive "
        "sampling (SS) weights take the population's size from the experts' median, never from the "
        "consensus. A network size below the ties seen in the survey is raised to them, and a "
        f"missing one takes the survey's {stand_in}. Intervals come from "
        f"{INTERVALS[settings.rds.interval]}{replicates}.",
    )
    centre = settings.sspse.prior
    source = (
        "the experts' average quartiles"
        if centre == "quartiles"
        else f"the average of the experts' medians, taken as its {centre}"
    )
    yield (
        "sspse",
        "Successive sampling (SS-PSE)",
        "Well-connected people enrol first, so a fall in network size over a survey shows the "
        "population running out. The main model treats reported network sizes as signs of each "
        f"person's visibility, with {ERROR_MODELS[settings.sspse.error_model]} errors, and sets "
        "the seeds' reports aside. The plain model takes the reports at face value, and is shown "
        "for comparison. The prior is a beta distribution for the share of the population that "
        f"was sampled, set from {source}. Each target's figure shows the prior that was used.",
    )
    counts = results.sheet("multipliers")
    estimated = sum(row["count_is_estimate"] for row in counts)
    yield (
        "multiplier",
        "Multipliers",
        "The number of people who got a service or an object is divided by the survey's weighted "
        "share who say that they did. This assumes that the count holds each member once, and that "
        "being counted does not make someone likelier to be surveyed. "
        + (
            f"{estimated} of the counts are estimates, with Poisson error."
            if estimated
            else "The counts are taken as exact."
        ),
    )
    yield (
        "crowd",
        "Wisdom of the crowd",
        "The mean and the median of respondents' own guesses. They have no weight in the consensus "
        "unless a decision gives them some.",
    )
    yield "consensus", "Consensus", _consensus(results)


def _consensus(results: Published) -> str:
    if results.settings.consensus.model == "triangulator":
        return (
            "The Triangulator's model is used. It treats estimates as independent, allows for bias "
            "only where they plainly clash, and counts the prior twice when given an SS-PSE "
            "result. Its intervals are therefore too narrow if any method is biased."
        )
    overall, *by_method = results.rows("spreads")
    own = words.listed(f"{words.METHODS[row.method]} {row.scale:.2f}" for row in by_method)
    learnt = (
        f"Its scale was learnt from {overall.targets} targets with several sources, each target's "
        f"from the others only: {overall.scale:.2f} in the log of the size overall ({own})."
        if overall.targets > 1
        else f"Its scale is {Bias().scale:g} in the log of the size."
    )
    return (
        "The experts' prior, an equal mixture of Student t distributions in the log of the size, "
        f"counts once. Where data bound the size, it allows a {CHANCE_MISLED:.0%} chance that all "
        "the experts are far out together. "
        "Each method then adds its evidence, allowing for a bias of its own. The "
        f"spread of those biases has a half-normal prior. {learnt} Multipliers from one survey "
        "share their errors and part of their bias, so their agreement cannot bring that bias "
        f"below {LEAST_BIAS} in the log of the size. Several models of one data set count once. "
        "The size lies between the people seen and the area's adults."
    )
