"""The evidence from the log-linear models of a table: their averages, and the doubts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hiddenpop.notes import Note, Notes
from hiddenpop.notes.capture_recapture import CaptureNote
from hiddenpop.size.captures import models as catalogue
from hiddenpop.size.captures.designs import Model
from hiddenpop.size.captures.independent import METHOD
from hiddenpop.size.captures.loglinear import Estimates
from hiddenpop.size.captures.poisson import Status
from hiddenpop.size.captures.table import CaptureTable
from hiddenpop.size.evidence import Evidence, Likelihood

WIDE_DISAGREEMENT = 2.0
NOTABLE_WEIGHT = 0.25


def loglinear_evidence(
    models: Sequence[Model], estimates: Estimates, table: CaptureTable, level: float
) -> list[Evidence]:
    def single(label: str, model: int, *notes: Note) -> Evidence:
        return Evidence(
            method=METHOD,
            label=label,
            likelihood=estimates.likelihood(model),
            estimate=float(estimates.estimate[model]),
            lower=float(estimates.lower[model]),
            upper=float(estimates.upper[model]),
            counts=False,
            notes=notes,
        )

    def average(label: str, averaged: Estimates, *notes: Note) -> Evidence:
        mixture = averaged.average()
        median, lower, upper = mixture.summary(level)
        return Evidence(
            method=METHOD,
            label=label,
            likelihood=Likelihood(mixture.log_size, mixture.log_density),
            estimate=median,
            lower=lower,
            upper=upper,
            counts=False,
            notes=notes,
        )

    # Hierarchical models can mimic heterogeneity only with many terms, which BIC rarely allows.
    darroch = catalogue.heterogeneity_models(table, equal_lists=False)["Darroch"]
    pooled = estimates.joined(Estimates.of_matrices([darroch], table, level=level))
    supported = pooled.estimate[pooled.bic < pooled.bic[pooled.best] + catalogue.BIC_WINDOW]
    least, most = np.nanmin(supported), np.nanmax(supported)
    notes = [CaptureNote.AVERAGE()]
    # More digits could give away a small cell.
    low, high = (round(float(f"{end:.2g}")) for end in (least, most))
    if high > low:
        notes.append(CaptureNote.RANGE_OF_MODELS(low=low, high=high))
    chosen = catalogue.describe(models[estimates.best], table.lists)
    default = average("average", pooled, *notes)
    return [
        replace(default, counts=True, doubts=_doubts(pooled, most / least)),
        average("hierarchical_average", estimates, CaptureNote.HIERARCHICAL_AVERAGE()),
        single("best_bic", estimates.best, CaptureNote.BEST_BIC(model=chosen)),
        single("independence", 0, CaptureNote.INDEPENDENCE()),
    ]


def _doubts(pooled: Estimates, disagreement: float) -> Notes:
    """The first of the models is independence, and the last is Darroch's."""
    doubts = []
    if disagreement > WIDE_DISAGREEMENT:
        doubts.append(CaptureNote.MODELS_DIFFER(fold=WIDE_DISAGREEMENT))
    if (pooled.bic[pooled.status != Status.FINITE] < pooled.bic[pooled.best] - 1e-6).any():
        doubts.append(CaptureNote.BEST_GIVES_NO_SIZE())
    if pooled.weights[-1] > NOTABLE_WEIGHT and pooled.estimate[-1] > pooled.upper[0]:
        doubts.append(CaptureNote.HETEROGENEITY())
    return tuple(doubts)
