"""Design-based regression on any weighted sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hiddenpop.arrays import Seed
from hiddenpop.errors import check_between, check_level
from hiddenpop.indicators.means import critical_value
from hiddenpop.indicators.regression.model import Kind, read_model
from hiddenpop.indicators.regression.wild import wild_critical_values
from hiddenpop.weights.sample import WeightedSample, clusters_of, notes_of

MOST_REPLICATES = 1_000_000


def design_regression(
    sample: WeightedSample,
    frame: pd.DataFrame,
    outcome: str,
    covariates: Sequence[str],
    *,
    model: Kind | None = None,
    level: float = 0.95,
    few_clusters: int = 50,
    replicates: int = 1999,
    rng: Seed = 0,
) -> pd.DataFrame:
    """Weighted maximum likelihood, with errors from the design's covariance of the scores.

    A row with a gap is left out of the fit but stays in the design. Intervals use Student's t on
    the design's degrees of freedom, or a wild cluster bootstrap where the fit rests on fewer than
    `few_clusters` clusters. The columns are method, category (the outcome's level, against its
    first), term, estimate, se, lower, upper, n and note.
    """
    check_between(1, MOST_REPLICATES, replicates=replicates)
    check_level(level)
    read = read_model(frame, outcome, covariates, model, sample.weights > 0)
    fit = read.fit(sample.weights[read.used])
    influence = np.zeros((len(frame), len(fit.coefficients)))
    influence[read.used] = fit.influence()
    covariance = sample.covariance(influence)
    critical = critical_value(level, sample.degrees_of_freedom)
    notes = list(notes_of(sample))
    if (clusters := clusters_of(sample)) is not None:
        cluster_of_row, strata = clusters[0][read.used], clusters[1]
        count = np.count_nonzero(np.bincount(cluster_of_row))
        if count < few_clusters:
            critical = wild_critical_values(
                fit, cluster_of_row, strata, level=level, replicates=replicates, rng=rng
            )
            notes.append(
                "With few clusters or people, intervals come from a wild cluster bootstrap."
            )
    table = read.table("design", fit.coefficients, covariance, critical, notes)
    unsure = table[["lower", "upper"]].isna().any(axis=1)
    table.loc[unsure, ["se", "lower", "upper"]] = np.nan
    table.loc[unsure, "note"] = "Too few clusters bear on this term to give an interval."
    return table
