"""What the fall in network size over one RDS survey says about the population's size."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray, Seed
from hiddenpop.errors import InputError, suggest
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.sspse.diagnostics import find_doubts, predicted_reports
from hiddenpop.size.sspse.models import ErrorModel, PlainModel, VisibilityModel
from hiddenpop.size.sspse.sample import Sample, tabulate
from hiddenpop.size.sspse.surface import Surface

FEWEST_ANSWERS = 10
# How many times the median answer the plain model can take at face value.
IMPOSSIBLE = 1000
VISIBILITY_BLOCKS, PLAIN_BLOCKS = 28, 64
ERROR_SHARES = (0.1, 0.5, 0.8)


@dataclass(frozen=True)
class SspseEvidence:
    evidence: Evidence
    variants: dict[str, Likelihood]
    """The likelihood if a given share of the spread in reports is error. Empty for the plain model."""
    predicted: pd.DataFrame
    """Reported against predicted network sizes, with columns lower, upper, observed, expected."""
    visibility: FloatArray
    """Each respondent's imputed visibility, on the scale of the reports. NaN without a fit."""


def sspse_evidence(
    reports: ArrayLike,
    *,
    order: ArrayLike | None = None,
    seeds: ArrayLike | None = None,
    visibility: bool = True,
    error_model: ErrorModel = "log_normal",
    level: float = 0.95,
    rng: Seed = 0,
) -> SspseEvidence:
    """The successive-sampling likelihood of N, with no prior on N (Handcock, Gile and Mar 2014).

    `reports` are raw network sizes, NaN where missing. `order` ranks enrolment, and equal values
    are ties; without it the rows are in order. With `visibility`, reports are noisy signs of how
    easily each person is reached, and those of `seeds` are set aside because staff chose them.
    `level` is that of the one-sided lower bound.
    """
    if error_model not in get_args(ErrorModel):
        hint = suggest(error_model, get_args(ErrorModel))
        raise InputError(f"There is no error model '{error_model}'. {hint}")
    sample = Sample.checked(reports, order, seeds if visibility else None)
    n, answers = len(sample.reports), sample.answers
    method = "sspse" if visibility else "sspse_plain"
    evidence = Evidence(method=method, needs_prior=True, seen=n, counts=visibility)
    if reason := _obstacle(sample, visibility):
        nothing = pd.DataFrame(columns=["lower", "upper", "observed", "expected"], dtype=float)
        return SspseEvidence(replace(evidence, note=reason), {}, nothing, np.full(n, np.nan))

    model = (
        VisibilityModel.for_answers(answers, error_model)
        if visibility
        else PlainModel.for_answers(answers)
    )
    blocks = sample.blocks(VISIBILITY_BLOCKS if visibility else PLAIN_BLOCKS)
    classes = sample.classes(model.edges)
    counts = tabulate(blocks, classes, len(model.edges))
    surface = Surface.fitted(counts, model, seen=n, errors=visibility)
    likelihood = surface.likelihood()

    chances, means = surface.imputed()
    chances = chances[:, :-1] / chances[:, :-1].sum(axis=1, keepdims=True)
    imputed = means[blocks, classes]
    imputed *= np.median((sample.reports / imputed)[sample.reported])
    return SspseEvidence(
        replace(
            evidence,
            likelihood=likelihood,
            lower=max(_lower_bound(likelihood, level), float(n)),
            doubts=find_doubts(sample, visibility=visibility),
        ),
        {
            f"{share:.0%} reporting error": surface.likelihood(share)
            for share in (ERROR_SHARES if visibility else ())
        },
        predicted_reports(
            answers, model.edges, counts[:, :-1].sum(axis=1) @ chances / len(answers)
        ),
        imputed,
    )


def _obstacle(sample: Sample, visibility: bool) -> str:
    """Why the survey cannot be fitted, if it cannot."""
    answers = sample.answers
    if len(answers) < FEWEST_ANSWERS:
        return f"Fewer than {FEWEST_ANSWERS} respondents have a usable network size."
    if answers[0] == answers[-1]:
        return "Reported network sizes do not vary, so they cannot show the population running out."
    if np.ptp(sample.rank[sample.reported]) == 0:
        return "The order of enrolment is unknown. Give each respondent's date of interview."
    if not visibility and answers[-1] > IMPOSSIBLE * np.median(answers):
        return (
            "Some reported network sizes are too large to take at face value, as this model must. "
            "Mark them as missing, or use the estimate that allows for reporting error."
        )
    return ""


def _lower_bound(likelihood: Likelihood, level: float) -> float:
    """The smallest size that a one-sided likelihood-ratio test does not reject."""
    best_so_far = np.maximum.accumulate(likelihood.log_likelihood)
    limit = best_so_far[-1] - NormalDist().inv_cdf(level) ** 2 / 2
    return float(np.exp(np.interp(limit, best_so_far, likelihood.log_size)))
