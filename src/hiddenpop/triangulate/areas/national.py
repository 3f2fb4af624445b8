"""From the surveyed areas' sizes to every area's, and to the nation's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from hiddenpop.arrays import BoolArray, FloatArray, Seed
from hiddenpop.errors import EVERYONE, InputError, check_between, check_level, some, suggest
from hiddenpop.indicators.means import critical_value
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.study.national import SHARED_BIAS
from hiddenpop.triangulate.areas.shrinkage import DRAWS, Direct, benchmarked, shrink
from hiddenpop.triangulate.areas.table import checked, design_of, numbers, order_by_data, summarised

Sizes = Mapping[str, SizeDistribution]

ERROR_CORRELATION_BETWEEN_ROUNDS = 0.5
"""Rounds in one area share experts and methods, so an earlier one is only partly new evidence."""
LEAST_MSM_SHARE = 0.01
NOT_A_SUM = "Each area's figure is the middle of a skewed range, so they need not add up to it."
NOTES = {
    "surveyed": "",
    "predicted": "No survey here: predicted from the surveyed areas.",
    "ratio": "No survey in this stratum: taken from the stated ratio.",
    "no_adults": "The number of adults is not given, so there is no share or prediction.",
    "too_few_adults": "The estimate is not below the number of adults. Check that number.",
    "no_ratio": "No area of this stratum has an estimate. State its ratio to a stratum that has.",
}


@dataclass(frozen=True)
class StratumRatio:
    """A stratum's share of adults over that of a surveyed stratum, with a 95% range.

    Without a `reference` the ratio is to all the surveyed strata together.
    """

    stratum: str
    ratio: float
    lower: float
    upper: float
    reference: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.lower <= self.ratio <= self.upper <= EVERYONE or self.lower == self.upper:
            raise InputError(
                f"The ratio for stratum '{self.stratum}' must lie within a range above 0."
            )

    def sample(self, rng: np.random.Generator) -> FloatArray:
        z = rng.standard_normal(DRAWS) / critical_value(0.95)
        return self.ratio * np.where(z < 0, self.ratio / self.lower, self.upper / self.ratio) ** z


@dataclass(frozen=True, kw_only=True)
class National:
    """Every area's size, and their total. Figures that cannot be had are NaN."""

    areas: pd.DataFrame
    """area, stratum, adults, basis, direct, direct_lower, direct_upper, estimate, lower, upper,
    share, share_lower, share_upper, note; in the order given."""
    estimate: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    share: float = math.nan
    """Of the adults in the areas that have a share."""
    extrapolated: float = math.nan
    """The part of the total that lies in areas with no survey."""
    complete: bool = False
    """Whether every area is in the total."""
    doubts: tuple[str, ...] = ()
    note: str = ""


def national_sizes(
    areas: pd.DataFrame,
    sizes: Sizes,
    *,
    covariates: Sequence[str] = (),
    ratios: Sequence[StratumRatio] = (),
    earlier: Sizes | None = None,
    known_total: float | None = None,
    shared_bias: float = SHARED_BIAS,
    msm: bool = False,
    level: float = 0.95,
    rng: Seed = 0,
) -> National:
    """Fay-Herriot on the logit of the share of adults, with the total summed draw by draw.

    `areas` has the columns area, adults, the `covariates`, and optionally stratum and
    earlier_adults. `sizes` and `earlier` map an area to its size in this round and an earlier one.
    `shared_bias` is the log SD of an error common to all areas, which no data here can reveal.
    It is taken as part of each area's stated error, and does not average out of the total.
    `msm` says that the population is men who have sex with men, and the adults are men.
    """
    check_between(0, 5, shared_bias=shared_bias)
    check_level(level)
    rng = np.random.default_rng(rng)
    table = _prepared(checked(areas, ["adults", *covariates]), sizes, covariates, level)
    basis, adults = table["basis"], table["adults"].to_numpy()
    modelled = basis.isin(["surveyed", "predicted"]).to_numpy()
    # An area with no usable number of adults still adds its own estimate to the total.
    alone = ~modelled & table["direct"].notna().to_numpy()
    draws = np.full((DRAWS, len(table)), np.nan)
    for position in np.flatnonzero(alone):
        draws[:, position] = sizes[table["area"].iloc[position]].sample(DRAWS, rng=rng)
    if modelled.any():
        inside = table[modelled]
        fit = shrink(
            _logit_shares(inside, sizes, "adults", shared_bias),
            design_of(inside, covariates),
            related=_logit_shares(inside, earlier or {}, "earlier_adults", shared_bias),
            error_correlation=ERROR_CORRELATION_BETWEEN_ROUNDS,
            rng=rng,
        )
        common = shared_bias * rng.standard_normal((DRAWS, 1))
        draws[:, modelled] = special.expit(fit.values + common) * adults[modelled]
        for rows, share in _stated_shares(table, draws, modelled, ratios, rng):
            # Areas differ within the stratum, but together they keep to the stated ratio.
            parts = adults[rows] * np.exp(
                fit.spread[:, None] * rng.normal(size=draws[:, rows].shape)
            )
            parts *= (share * adults[rows].sum() / parts.sum(axis=1))[:, None]
            draws[:, rows] = np.minimum(parts, adults[rows])
            table.loc[rows, "basis"] = "ratio"

    fewest = np.exp([sizes[a].log_size[0] if a in sizes else -np.inf for a in table["area"]])
    draws = np.maximum(draws, fewest)
    figures = summarised(draws, level)
    has_share = modelled | (table["basis"] == "ratio").to_numpy()
    if known_total is not None:
        if not has_share.all() or not fewest.sum() < known_total < adults.sum():
            raise InputError(
                "A known total needs a share for every area, and must lie between the fewest "
                "people that the surveys allow and the number of adults."
            )
        draws = adults * benchmarked(draws / adults, adults, known_total, floor=fewest / adults)
        figures = summarised(draws, level)
        middle = benchmarked(figures[0] / adults, adults, known_total, floor=fewest / adults)
        figures[0] = adults * middle
        figures[1:] = np.minimum(figures[0], figures[1]), np.maximum(figures[0], figures[2])
    figures[:, alone] = table.loc[alone, ["direct", "direct_lower", "direct_upper"]].to_numpy().T
    table[["estimate", "lower", "upper"]] = figures.T
    table[["share", "share_lower", "share_upper"]] = (
        figures / np.where(has_share, adults, np.nan)
    ).T
    return _totalled(table, draws, msm, known_total is not None, level)


def _prepared(
    areas: pd.DataFrame, sizes: Sizes, covariates: Sequence[str], level: float
) -> pd.DataFrame:
    """One row an area, surveyed ones that the table lacks included, with the basis of its size."""
    if unlisted := sorted(set(sizes) - set(areas["area"])):
        areas = areas.reindex(range(len(areas) + len(unlisted)))
        areas["area"] = [*areas["area"][: -len(unlisted)], *unlisted]
        areas["stratum"] = areas["stratum"].fillna("")
    adults = numbers(areas, "adults")
    if (wrong := (adults < 0) | (adults > EVERYONE)).any():
        raise InputError(
            f"The adults of {some(areas['area'][wrong])} cannot be below 0 or above {EVERYONE:,}."
        )
    then = numbers(areas, "earlier_adults") if "earlier_adults" in areas else adults
    direct = _summaries(areas, sizes, level)
    surveyed = direct[:, 0] < adults
    basis = np.select(
        [
            ~(adults > 0),
            surveyed,
            direct[:, 0] >= adults,
            areas["stratum"].isin(areas["stratum"][surveyed]),
        ],
        ["no_adults", "surveyed", "too_few_adults", "predicted"],
        "no_ratio",
    )
    table = areas.assign(
        adults=adults, earlier_adults=np.where(then > 0, then, adults), basis=basis
    )
    table[["direct", "direct_lower", "direct_upper"]] = direct
    return table.iloc[order_by_data(table, covariates, adults, *direct.T)].copy()


def _summaries(areas: pd.DataFrame, sizes: Sizes, level: float) -> FloatArray:
    rows = [sizes[area].summary(level) if area in sizes else [np.nan] * 3 for area in areas["area"]]
    return np.array(rows).reshape(-1, 3)


def _logit_shares(areas: pd.DataFrame, sizes: Sizes, adults: str, shared_bias: float) -> Direct:
    """Each size as a normal measurement with the same median and width of 95% interval.

    The shared bias is taken out of its error, but half of that error always stays the area's own.
    """
    shares = _summaries(areas, sizes, 0.95) / areas[[adults]].to_numpy()
    middle, lower, upper = special.logit(np.minimum(shares, 0.999)).T
    error = np.maximum((upper - lower) / (2 * critical_value(0.95)), 1e-3)
    own = np.maximum(error**2 - shared_bias**2, error**2 / 4)
    return Direct(np.where(shares[:, 0] < 1, middle, np.nan), own)


def _stated_shares(
    table: pd.DataFrame,
    draws: FloatArray,
    modelled: BoolArray,
    ratios: Sequence[StratumRatio],
    rng: np.random.Generator,
) -> list[tuple[BoolArray, FloatArray]]:
    """For each stratum that needs its ratio, its areas and draws of its share of adults."""
    strata, adults = table["stratum"].to_numpy(), table["adults"].to_numpy()
    by_stratum = {ratio.stratum: ratio for ratio in ratios}
    if len(by_stratum) < len(ratios):
        raise InputError("Give each stratum one ratio at most.")
    for ratio in ratios:
        for name in (ratio.stratum, ratio.reference):
            if name is not None and name not in set(strata):
                raise InputError(f"No area is in the stratum '{name}'. {suggest(name, strata)}")
    found, wanting = [], (table["basis"] == "no_ratio").to_numpy()
    for stratum in filter(by_stratum.__contains__, dict.fromkeys(strata[wanting])):
        ratio = by_stratum[stratum]
        base = modelled if ratio.reference is None else modelled & (strata == ratio.reference)
        if base.any():
            share = draws[:, base].sum(axis=1) / adults[base].sum()
            found.append((wanting & (strata == stratum), share * ratio.sample(rng)))
    return found


def _totalled(
    table: pd.DataFrame, draws: FloatArray, msm: bool, known: bool, level: float
) -> National:
    figures = ["direct", "direct_lower", "direct_upper", "estimate", "lower", "upper"]
    shares = ["share", "share_lower", "share_upper"]
    shown = table[["area", "stratum", "adults", "basis", *figures, *shares]].sort_index()
    shown["note"] = shown["basis"].map(NOTES)
    counted, has_share = table["estimate"].notna().to_numpy(), table["share"].notna().to_numpy()
    if not has_share.any():
        note = "There is no total: no area has both an estimate and a number of adults above it."
        return National(areas=shown, note=note)
    totals = draws[:, counted].sum(axis=1)
    estimate, lower, upper = summarised(totals, level).tolist()
    unsurveyed = counted & table["direct"].isna().to_numpy()
    extrapolated = float(np.median(draws[:, unsurveyed].sum(axis=1) / totals))
    share = float(np.median(draws[:, has_share].sum(axis=1)) / table["adults"][has_share].sum())

    doubts = []
    if not counted.all():
        left_out = some(sorted(table["area"][~counted]))
        doubts.append(f"This is not the whole nation: it leaves out {left_out}.")
    if unsurveyed.any() and table["stratum"].nunique() == 1 and not known:
        doubts.append(
            "Areas with no survey are taken to be like those with one. If the surveys were in "
            "cities, the total is probably too high: put other areas in a stratum of their own."
        )
    if msm and share < LEAST_MSM_SHARE:
        doubts.append(
            "This is below 1% of adult men, which WHO and UNAIDS (2020) advise is too low for men "
            "who have sex with men. The surveys probably missed part of the population."
        )
    note = f"{extrapolated:.0%} of the total lies in areas with no survey. " + (
        "The total was given, and the areas are adjusted to add up to it." if known else NOT_A_SUM
    )
    return National(
        areas=shown,
        estimate=estimate,
        lower=lower,
        upper=upper,
        share=share,
        extrapolated=extrapolated,
        complete=bool(counted.all()),
        doubts=tuple(doubts),
        note=note,
    )
