"""How much the estimates depend on the population size, the seeds and missing network sizes."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from hiddenpop.arrays import BoolArray, FloatArray
from hiddenpop.indicators.means import ratio
from hiddenpop.indicators.rds.survey import FEWEST_ALIKE, Diagnosis, Survey, Verdict, blocks, either
from hiddenpop.ingest.degrees import repair_degrees
from hiddenpop.notes import Notes
from hiddenpop.notes.rds import RdsNote
from hiddenpop.weights.rds import rds_weights

UNUSUAL_SEEDS = 2.5
MOST_ANSWERED = 0.9


def to_population_size(survey: Survey, size: float | None, margin: FloatArray) -> Diagnosis:
    """Gile's estimate at other sizes. `size` is the one that the lead weights use, if any."""
    degrees = survey.respondents["degree"].to_numpy(dtype=float)
    n = len(degrees)
    # Halving the size itself would often mean that the survey reached everybody.
    sizes = [2 * n, 5 * n, 20 * n] if size is None else [(size + n) / 2, size, 2 * size - n]
    scenarios = {
        f"{each:,.0f} people": rds_weights(degrees, population_size=each) for each in sizes
    }
    shift, table = _rerun(survey, "population_size", scenarios, np.ones(n, dtype=bool))
    if size is None:
        verdicts = survey.verdicts(
            "population_size",
            shift,
            None,
            lambda value, _: (
                RdsNote.SIZE_COULD_MATTER()
                if value > survey.tolerance
                else RdsNote.SIZE_CANNOT_MATTER(),
            ),
        )
        return Diagnosis(verdicts, table)
    describe = either(RdsNote.SIZE_MATTERS, RdsNote.SIZE_MATTERS_LITTLE)
    return Diagnosis(_judge(survey, "population_size", shift, margin, describe), table)


def to_missing_degrees(
    survey: Survey, weigh: Callable[[FloatArray], FloatArray], margin: FloatArray
) -> Diagnosis:
    """The estimate under each rule for missing network sizes; no verdict if none is missing."""
    reports = survey.respondents["report"].to_numpy(dtype=float)
    ties = survey.respondents["ties"].to_numpy()
    scenarios = {
        rule: weigh(repair_degrees(reports, ties, missing=rule))
        for rule in ("minimum", "median", "maximum")
    }
    shift, table = _rerun(survey, "missing_degree", scenarios, np.isnan(reports))
    if not np.isnan(reports).any():
        return Diagnosis([], table[:0])
    describe = either(RdsNote.MISSING_MATTER, RdsNote.MISSING_MATTER_LITTLE)
    return Diagnosis(_judge(survey, "missing_degree", shift, margin, describe), table)


def to_seeds(survey: Survey) -> Diagnosis:
    """The estimate without the first waves, and the seeds' remaining pull.

    With correlation λ between recruiter and recruit, a seed's departure from the mean lingers
    as λ^wave in each descendant. The pull is the weighted mean of that. It is not judged for
    a handful of seeds, whom their peers know: to call them unusual would be to tell their answers.
    """
    early = blocks(survey.tree.wave, survey.block) == 0
    _, table = _rerun(survey, "seeds", {"without the first waves": survey.weights * ~early}, early)
    seeds, decay = survey.tree.is_seed, np.clip(np.nan_to_num(survey.correlation), 0, 1)
    weights = survey.weights[:, None] * survey.known
    sway = ratio(survey.tree.subtree_sums(weights, decay)[seeds], weights.sum(axis=0))
    pull = np.abs(np.sum(sway * survey.departures[seeds], axis=0))
    chance = survey.sd * np.sqrt(np.sum(sway**2 * survey.known[seeds], axis=0))
    # To have answered a step of a cascade is itself an answer to the step before.
    silent = np.where(survey.n < MOST_ANSWERED * len(seeds), seeds @ (1 - survey.known), np.inf)
    exposed = np.minimum(seeds @ survey.known, silent) < FEWEST_ALIKE
    value = np.where(exposed, np.nan, ratio(pull, survey.unit))
    verdicts = survey.verdicts(
        "seeds",
        value,
        (value > survey.tolerance) & (pull > UNUSUAL_SEEDS * chance),
        either(RdsNote.UNUSUAL_SEEDS, RdsNote.ORDINARY_SEEDS),
        unchecked=RdsNote.TOO_FEW_SEEDS,
    )
    return Diagnosis(verdicts, table[table["n"] > 0])


def _judge(
    survey: Survey,
    check: str,
    shift: FloatArray,
    margin: FloatArray,
    describe: Callable[[float, bool], Notes],
) -> list[Verdict]:
    failed = (shift > survey.tolerance) & (shift * survey.unit > margin)
    return survey.verdicts(check, shift, failed, describe)


def _rerun(
    survey: Survey, check: str, scenarios: Mapping[str, FloatArray], affected: BoolArray
) -> tuple[FloatArray, pd.DataFrame]:
    """The largest change from the lead estimate, in `survey.unit`, and each scenario's rows."""
    weights = np.array(list(scenarios.values()))
    estimates = survey.means(weights)
    change = estimates - survey.estimate
    scenario, columns = np.indices(estimates.shape).reshape(2, -1)
    data = {
        "check": check,
        "scenario": pd.array(list(scenarios), dtype="str")[scenario],
        "n": ((weights > 0) @ survey.known).ravel(),
        "numerator": ((weights > 0) @ survey.filled).ravel(),
        "n_affected": (affected @ survey.known)[columns],
        "numerator_affected": (affected @ survey.filled)[columns],
        "estimate": estimates.ravel(),
        "change": change.ravel(),
    }
    return ratio(np.abs(change).max(axis=0), survey.unit), survey.table(columns, data)
