"""From lists to evidence: every model that the table allows, and the doubts that they raise."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hiddenpop.arrays import Seed
from hiddenpop.errors import check_level
from hiddenpop.size.captures import models as catalogue
from hiddenpop.size.captures.averages import loglinear_evidence
from hiddenpop.size.captures.designs import Model
from hiddenpop.size.captures.independent import METHOD, independent_lists, no_overlap, two_lists
from hiddenpop.size.captures.latent_class import LatentClassFit, fit_latent_class
from hiddenpop.size.captures.loglinear import Estimates, bic_weights
from hiddenpop.size.captures.poisson import Status
from hiddenpop.size.captures.table import CaptureTable, list_dependence, tabulate
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.multiplier import SMALL_OVERLAP

FEW_RECAPTURED = (
    "Fewer than ten people are on more than one list, so one wrong match would move the estimate "
    "a long way."
)
MODEL_COLUMNS = ["model", "kind", "estimate", "lower", "upper"]
MODEL_COLUMNS += ["parameters", "deviance", "bic", "weight", "note"]
STATUS_NOTES = {
    Status.FINITE: "",
    Status.INFINITE: "Empty overlaps make this model's estimate infinite.",
    Status.ZERO: "Empty overlaps force this model to say that nobody was missed.",
    Status.UNIDENTIFIABLE: "Empty overlaps let this model fit any size equally well.",
}


@dataclass(frozen=True)
class CaptureRecapture:
    """`evidence` leads with the default, the only one that counts in the consensus."""

    evidence: list[Evidence]
    table: CaptureTable
    level: float
    latent_class: LatentClassFit | None = None
    _hierarchical: tuple[Sequence[Model], Estimates] | None = field(default=None, repr=False)

    @cached_property
    def dependence(self) -> pd.DataFrame:
        return list_dependence(self.table, level=self.level)

    @cached_property
    def models(self) -> pd.DataFrame:
        """Every model by BIC. `weight` is its part in the default average."""
        if self._hierarchical is None:
            only = self.evidence[0]
            row = {"model": " + ".join(self.table.lists), "kind": "hierarchical", "weight": 1.0}
            row |= {name: getattr(only, name) for name in ("estimate", "lower", "upper", "note")}
            return pd.DataFrame([row], columns=MODEL_COLUMNS)
        models, estimates = self._hierarchical
        names = [catalogue.describe(model, self.table.lists) for model in models]
        frames = [_rows(names, estimates).assign(kind="hierarchical")]
        for kind in ("heterogeneity", "equal_lists"):
            matrices = catalogue.heterogeneity_models(self.table, equal_lists=kind == "equal_lists")
            others = Estimates.of_matrices(list(matrices.values()), self.table, level=self.level)
            frames.append(_rows(list(matrices), others).assign(kind=kind))
        rows = pd.concat(frames, ignore_index=True)
        darroch = (rows.kind == "heterogeneity") & (rows.model == "Darroch")
        averaged = ((rows.kind == "hierarchical") | darroch) & rows.estimate.notna()
        rows["weight"] = bic_weights(rows.bic.to_numpy(), averaged.to_numpy())
        return rows[MODEL_COLUMNS].sort_values(
            "bic", key=lambda bic: bic.round(6), kind="stable", ignore_index=True
        )


def capture_recapture(
    histories: ArrayLike,
    counts: ArrayLike | None = None,
    *,
    lists: Sequence[str] | None = None,
    level: float = 0.95,
    rng: Seed = None,
    latent_class: bool = True,
    source: str = "lists",
) -> CaptureRecapture:
    """Estimate a population's size from who is on which of 2 to 12 lists.

    `histories` has a column of 1 and 0 for each list, and a row for each person or, with
    `counts`, each pattern. The default is Lincoln–Petersen for two lists, and the average of the
    log-linear models for more. Only the latent class model draws on `rng`.
    """
    check_level(level)
    table = tabulate(histories, counts, lists=lists)
    doubts, fit, hierarchical = [], None, None
    if len(table.lists) < 2:
        note = "Capture-recapture needs two different lists with people on them."
        evidence = [Evidence(method=METHOD, label="independence", note=note)]
    elif not table.recaptured:
        evidence = [no_overlap(table, level=level)]
    elif table.list_sizes[0] == table.seen:
        evidence = [independent_lists(table, 0.0, 1.0, level=level)]
        doubts.append(
            f"Everyone seen is on the list '{table.lists[0]}', which makes it look complete. "
            "Check that the other lists were not drawn from it."
        )
    elif len(table.lists) == 2:
        evidence = two_lists(table, level=level)
    else:
        if len(table.lists) <= catalogue.MOST_LISTS_IN_FULL:
            models: Sequence[Model] = catalogue.all_models(len(table.lists))
        else:
            models, reached_top = catalogue.search_models(table)
            if not reached_top:
                doubts.append(
                    "The lists depend on each other in too many ways for the search to finish. "
                    "Merge lists that are alike and compare."
                )
        estimates = Estimates.of_hierarchical(models, table, level=level)
        hierarchical = models, estimates
        evidence = loglinear_evidence(models, estimates, table, level)
        if latent_class:
            fit = fit_latent_class(table, rng=rng)
            evidence.append(_latent_class_evidence(fit, level))
    if 0 < table.recaptured < SMALL_OVERLAP:
        doubts.append(FEW_RECAPTURED)
    sizes = np.asarray(table.list_sizes, dtype=float)
    evidence = [
        replace(
            one,
            seen=table.seen,
            overlap=table.recaptured,
            pairs=(sizes.sum() ** 2 - sizes @ sizes) / 2,
            source=source,
            doubts=(*doubts, *one.doubts),
            note=" ".join([one.note, *table.notes]).strip(),
        )
        for one in evidence
    ]
    return CaptureRecapture(evidence, table, level, fit, hierarchical)


def _latent_class_evidence(fit: LatentClassFit, level: float) -> Evidence:
    median, lower, upper = np.quantile(fit.draws, [0.5, (1 - level) / 2, (1 + level) / 2])
    settled = fit.r_hat <= 1.05 and fit.effective_draws >= 200
    return Evidence(
        method=METHOD,
        label="latent_class",
        likelihood=fit.likelihood(),
        estimate=float(median),
        lower=float(lower),
        upper=float(upper),
        counts=False,
        doubts=() if settled else ("The computation did not settle, so the figures are rough.",),
        note="Allows for kinds of people whom the lists find more or less easily "
        f"({fit.effective_draws:,.0f} effective draws; R-hat {fit.r_hat:.2f}).",
    )


def _rows(names: Sequence[str], estimates: Estimates) -> pd.DataFrame:
    figures = ("estimate", "lower", "upper", "parameters", "deviance", "bic")
    rows = pd.DataFrame({"model": names} | {name: getattr(estimates, name) for name in figures})
    rows["note"] = [STATUS_NOTES[status] for status in estimates.status]
    rows.loc[rows.estimate.notna() & rows.upper.isna(), "note"] = "The interval has no upper end."
    return rows
