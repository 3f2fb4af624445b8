"""An indicator by area: the shrunken estimate beside the direct one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from hiddenpop.arrays import FloatArray, Seed
from hiddenpop.errors import InputError, check_level, some
from hiddenpop.notes import Notes
from hiddenpop.notes.areas import AreaNote
from hiddenpop.notes.tables import note_cells, with_notes
from hiddenpop.triangulate.areas.shrinkage import (
    Direct,
    benchmarked,
    shrink,
    shrink_counts,
    smoothed_variances,
)
from hiddenpop.triangulate.areas.table import checked, design_of, numbers, order_by_data, summarised

COLUMNS = ["estimate", "se", "n"]
RARE_COUNT = 5
FEWEST_AREAS = 2


def indicator_by_area(
    areas: pd.DataFrame,
    *,
    is_share: bool = True,
    covariates: Sequence[str] = (),
    related: pd.DataFrame | None = None,
    known_mean: float | None = None,
    level: float = 0.95,
    rng: Seed = 0,
) -> pd.DataFrame:
    """Shrink each area's share or mean towards the others', and predict where there is none.

    Parameters
    ----------
    areas : pandas.DataFrame
        area, estimate, se, n, the `covariates`, and optionally stratum.
    is_share : bool
        False for a mean.
    covariates : sequence of str
        Columns that predict the indicator.
    related : pandas.DataFrame, optional
        area, estimate, se and n for an earlier round or another survey, to borrow from.
    known_mean : float, optional
        What the areas are made to average, weighted by a further column `population`.
    level : float
        The level of the interval, such as 0.95.
    rng : int or numpy.random.Generator
        The seed of the random draws.

    Returns
    -------
    pandas.DataFrame
        area, n, direct, direct_se, estimate, se, lower, upper, model, note and notes.

    Notes
    -----
    Shares are beta-binomial, pᵢ ~ Beta(κμ, κ(1 − μ)), if any count is rare or there is nothing to
    regress on. Otherwise logit pᵢ = xᵢ'β + uᵢ, with uᵢ ~ Normal(0, τ²) and a half-t prior on τ.
    Means follow that model on their own scale.

    References
    ----------
    Fay and Herriot (1979), "Estimates of income for small places", Journal of the American
    Statistical Association 74.

    Examples
    --------
    >>> import pandas as pd
    >>> from hiddenpop import indicator_by_area
    >>> areas = pd.DataFrame({"area": [*"ABC"], "estimate": [0.2, 0.3, 0.4], "se": 0.06, "n": 60})
    >>> indicator_by_area(areas)["estimate"].round(2).tolist()
    [0.24, 0.3, 0.36]
    """
    if known_mean is not None and not np.isfinite(known_mean):
        raise InputError(f"The known mean must be a number, not {known_mean}.")
    check_level(level)
    needed = [*COLUMNS, *covariates, *(["population"] if known_mean is not None else [])]
    table = _read(areas, needed, is_share)
    table = table.iloc[order_by_data(table, covariates, *table[COLUMNS].to_numpy().T)]
    result = table[["area", "n"]].assign(direct=table["estimate"], direct_se=table["se"])
    result[["estimate", "se", "lower", "upper"]] = np.nan
    result["model"] = ""
    surveyed = table["estimate"].notna()
    if surveyed.sum() < FEWEST_AREAS or not (is_share or (table["se"][surveyed] > 0).any()):
        return result.assign(**note_cells([AreaNote.TOO_FEW_AREAS()])).sort_index()

    inside = table["stratum"].isin(table["stratum"][surveyed])
    other = None
    if related is not None:
        other = _read(related, COLUMNS, is_share).set_index("area").reindex(table["area"][inside])
        other = other if other["estimate"].notna().any() else None
    draws, model = _draws(table[inside], other, is_share, covariates, np.random.default_rng(rng))
    figures = summarised(draws, level)
    if known_mean is not None:
        weights = numbers(table, "population")
        if not (inside.all() and (weights > 0).all()) or (is_share and not 0 < known_mean < 1):
            raise InputError(
                "A known mean needs a population and an estimate for every area, and a share must "
                "be between 0 and 1."
            )
        draws = _moved(draws, weights / weights.sum(), known_mean, is_share)
        figures = summarised(draws, level)
        figures[0] = _moved(figures[0], weights / weights.sum(), known_mean, is_share)
    result.loc[inside, ["estimate", "lower", "upper"]] = figures.T
    result.loc[inside, "se"] = draws.std(axis=0)
    result.loc[inside, "model"] = model
    unused = model == "beta_binomial" and (bool(covariates) or other is not None)

    def notes(is_inside: bool, is_surveyed: bool) -> Notes:
        if not is_inside:
            return (AreaNote.EMPTY_STRATUM(),)
        return (AreaNote.RARE_COUNTS(),) * unused if is_surveyed else (AreaNote.PREDICTED(),)

    return with_notes(result, map(notes, inside, surveyed)).sort_index()


def _read(areas: pd.DataFrame, columns: Sequence[str], is_share: bool) -> pd.DataFrame:
    table = checked(areas, columns)
    estimate, se, n = (numbers(table, column) for column in COLUMNS)
    wrong = ~np.isnan(estimate) & (~(n >= 1) | (se < 0))
    if is_share:
        wrong |= (estimate < -1e-9) | (estimate > 1 + 1e-9) | (se > 1)
        estimate = np.clip(estimate, 0, 1)
    if wrong.any():
        raise InputError(
            f"Check {some(table['area'][wrong])}: an estimate needs an n of 1 or more and an se "
            "that is not negative, and a share must be between 0 and 1."
        )
    return table.assign(estimate=estimate, se=se, n=n)


def _draws(
    table: pd.DataFrame,
    other: pd.DataFrame | None,
    is_share: bool,
    covariates: Sequence[str],
    rng: np.random.Generator,
) -> tuple[FloatArray, str]:
    design = design_of(table, covariates)
    if not is_share:
        direct, centre, unit = _standardised(table)
        related = None if other is None else _standardised(other)[0]
        return centre + unit * shrink(
            direct, design, related=related, rng=rng
        ).values, "fay_herriot"
    yes, sizes = _effective_counts(table)
    is_rare = (np.minimum(yes, sizes - yes)[sizes > 0] < RARE_COUNT).any()
    if is_rare or (other is None and not covariates):
        strata = table["stratum"].to_numpy()
        parts = [np.flatnonzero(strata == stratum) for stratum in dict.fromkeys(strata)]
        draws = np.hstack([shrink_counts(yes[rows], sizes[rows], rng=rng) for rows in parts])
        return draws[:, np.argsort(np.concatenate(parts))], "beta_binomial"
    related = None if other is None else _logits(*_effective_counts(other), rng)
    fit = shrink(_logits(yes, sizes, rng), design, related=related, rng=rng)
    return special.expit(fit.values), "fay_herriot"


def _effective_counts(table: pd.DataFrame) -> tuple[FloatArray, FloatArray]:
    """Those who said yes and the sample's size, over a smoothed design effect; 0 if unsurveyed."""
    share, se, n = table[COLUMNS].to_numpy().T
    binomial = np.where((share > 0) & (share < 1), share * (1 - share) / n, np.nan)
    effects = smoothed_variances(se**2 / binomial, n * np.minimum(share, 1 - share))
    sizes = np.where(np.isnan(share), 0, n / np.nan_to_num(effects, nan=1))
    return np.nan_to_num(share) * sizes, sizes


def _logits(yes: FloatArray, sizes: FloatArray, rng: np.random.Generator) -> Direct:
    """The logit linearised at a first shrunken share, not at the area's own.

    A variance from the area's own share would favour the areas that chanced to fall near a half.
    """
    near = shrink_counts(yes, sizes, rng=rng).mean(axis=0)
    information = np.where(sizes > 0, sizes * near * (1 - near), np.nan)
    return Direct(special.logit(near) + (yes - sizes * near) / information, 1 / information)


def _standardised(table: pd.DataFrame) -> tuple[Direct, float, float]:
    """Means in units of half the SD between people, which is about what one logit is worth."""
    mean, se, n = table[COLUMNS].to_numpy().T
    between_people = smoothed_variances(np.where(np.isnan(mean), np.nan, se**2 * n), n - 1)
    centre, unit = np.nanmean(mean), np.sqrt(between_people.mean()) / 2
    return Direct((mean - centre) / unit, between_people / np.maximum(n, 1) / unit**2), centre, unit


def _moved(values: FloatArray, weights: FloatArray, mean: float, is_share: bool) -> FloatArray:
    if is_share:
        return benchmarked(values, weights, mean)
    return values + (mean - values @ weights)[..., None]
