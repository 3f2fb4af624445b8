"""An outcome-based survey's layout, as weights and as the arguments of its regressions."""

from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.indicators.regression.cells import Counts, read_cells, weigh_cells
from hiddenpop.indicators.regression.model import read_model
from hiddenpop.study.sample_layouts import OutcomeBasedLayout
from hiddenpop.weights.respondents import spelled_as, under
from hiddenpop.weights.sample import WeightedSample


def population_counts(layout: OutcomeBasedLayout, design: pd.DataFrame) -> Counts | None:
    """The layout's counts, with their levels spelled as in the data."""

    def respelled(counts: Any, column: str) -> dict[str, Any]:
        levels = spelled_as(counts, design[column].cat.categories)
        return dict(zip(levels, counts.values(), strict=True))

    if not layout.population_counts:
        return None
    if not layout.strata:
        return respelled(layout.population_counts, layout.outcome)
    by_stratum = respelled(layout.population_counts, layout.strata)
    return {stratum: respelled(each, layout.outcome) for stratum, each in by_stratum.items()}


def outcome_based_sample(layout: OutcomeBasedLayout, respondents: pd.DataFrame) -> WeightedSample:
    """Each outcome in each stratum is a stratum, weighted up to its count in the population."""
    design = under(respondents, "design")
    model = read_model(design, layout.outcome, [], "multinomial", np.ones(len(design), bool))
    counts = population_counts(layout, design)
    cells = read_cells(design, model, counts, layout.strata, layout.random_part)
    return weigh_cells(model, cells, two_phase=counts is None)
