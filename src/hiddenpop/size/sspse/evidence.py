"""What the fall in network size over one RDS survey says about the population's size."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import FloatArray
from hiddenpop.errors import check_level
from hiddenpop.notes import Note
from hiddenpop.notes.size_sensitivity import Assumption
from hiddenpop.notes.sspse import SspseNote
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.sspse.diagnostics import find_doubts, predicted_reports
from hiddenpop.size.sspse.laplace import Integral, Model, integrate, integrate_given
from hiddenpop.size.sspse.likelihood import LEAST_CHANCE, enrolment_chances
from hiddenpop.size.sspse.models import ErrorModel, PlainModel, VisibilityModel
from hiddenpop.size.sspse.nodes import Nodes, lower_bound
from hiddenpop.size.sspse.sample import Sample, tabulate

# How many times the median answer the plain model can take at face value.
IMPOSSIBLE = 1000
VISIBILITY_BLOCKS, PLAIN_BLOCKS = 40, 80
# The model's own faults do not shrink with the sample, so no survey counts for more than this.
MOST_CREDITED = 1000
ERROR_SHARES = (0.1, 0.5, 0.8)


@dataclass(frozen=True)
class SspseEvidence:
    evidence: Evidence
    variants: dict[Note, Likelihood]
    """The likelihood if a given share of the spread in reports is error; none if plain."""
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
) -> SspseEvidence:
    """The successive-sampling likelihood of N, with no prior on N.

    `reports` are raw network sizes, NaN where missing. `order` ranks enrolment, and equal values
    are ties; without it the rows are in order. With `visibility`, reports are noisy signs of how
    easily each person is reached, and those of `seeds` are set aside because staff chose them.
    `level` is that of the one-sided lower bound.
    """
    check_level(level)
    sample = Sample.checked(reports, order, seeds if visibility else None)
    n, answers = len(sample.reports), sample.answers
    method = "sspse" if visibility else "sspse_plain"
    evidence = Evidence(method=method, needs_prior=True, seen=n, counts=visibility)
    if reason := _obstacle(sample, visibility):
        nothing = pd.DataFrame(columns=["lower", "upper", "observed", "expected"], dtype=float)
        return SspseEvidence(replace(evidence, notes=(reason,)), {}, nothing, np.full(n, np.nan))

    model: VisibilityModel | PlainModel
    if visibility:
        model = VisibilityModel.for_answers(answers, error_model)
        nodes, blocks = Nodes.with_error(n, model.sd), sample.blocks(VISIBILITY_BLOCKS)
    else:
        model = PlainModel.for_answers(answers)
        nodes, blocks = Nodes.without_error(n), sample.blocks(PLAIN_BLOCKS)
    classes = sample.classes(model.edges)
    counts = tabulate(blocks, classes, len(model.edges))
    if visibility:
        fitted = integrate_given(
            counts,
            model,
            nodes.share,
            nodes.size,
            histogram=counts.sum(axis=0),
            histogram_model=model,
        )
        values = fitted.log_likelihood * min(1.0, MOST_CREDITED / len(answers))
    else:
        fitted = integrate(counts, model, nodes.share, nodes.size)
        values = fitted.log_likelihood
    likelihood = nodes.likelihood(values)

    expected, means = _imputed(counts, model, nodes, fitted, nodes.likeliest(values))
    imputed = means[blocks, classes]
    predicted = predicted_reports(answers, model.edges, expected / len(answers))
    return SspseEvidence(
        replace(
            evidence,
            likelihood=likelihood,
            lower=max(lower_bound(likelihood, level), float(n)),
            doubts=find_doubts(sample, predicted, visibility=visibility),
        ),
        {
            Assumption.REPORTING_ERROR(share=share): nodes.likelihood(values, share)
            for share in (ERROR_SHARES if visibility else ())
        },
        predicted,
        imputed * np.median((sample.reports / imputed)[sample.reported]),
    )


def _imputed(
    counts: FloatArray, model: Model, nodes: Nodes, fitted: Integral, node: int
) -> tuple[FloatArray, FloatArray]:
    """At one node: the expected count in each class, and mean visibility by block and class."""
    share, size, classes = nodes.share[[node]], nodes.size[[node]], np.arange(counts.shape[1])
    grid = model.visibilities(share)
    table = model.table(fitted.parameters[[node]], share, size, classes)[0]
    enrolled = enrolment_chances(counts.sum(axis=1), grid, fitted.gaps[[node]])[0][0, :-1]
    cells = enrolled @ table.T + LEAST_CHANCE
    chances = cells[:, :-1] / cells[:, :-1].sum(axis=1, keepdims=True)
    means = np.maximum((enrolled * grid) @ table.T / cells, grid.min())
    return counts[:, :-1].sum(axis=1) @ chances, means


def _obstacle(sample: Sample, visibility: bool) -> Note | None:
    """Why the survey cannot be fitted, if it cannot."""
    answers = sample.answers
    if reason := sample.obstacle():
        return reason
    if np.ptp(sample.rank[sample.reported]) == 0:
        return SspseNote.NO_ORDER()
    if not visibility and answers[-1] > IMPOSSIBLE * np.median(answers):
        return SspseNote.HUGE_ANSWERS()
    return None
