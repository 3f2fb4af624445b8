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
from hiddenpop.notes import Notes, text_of
from hiddenpop.notes.names import some_names
from hiddenpop.notes.national import NationalNote
from hiddenpop.notes.tables import with_notes
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.triangulate.areas.shrinkage import DRAWS, Direct, benchmarked, shrink
from hiddenpop.triangulate.areas.table import checked, design_of, numbers, order_by_data, summarised
from hiddenpop.triangulate.published import COMMON_TO_AREAS

Sizes = Mapping[str, SizeDistribution]

ERROR_CORRELATION_BETWEEN_ROUNDS = 0.5
"""Rounds in one area share experts and methods, so an earlier one is only partly new evidence."""
LEAST_SHARED_BIAS = 0.25
LEAST_MSM_SHARE = 0.01
BASES: dict[str, Notes] = {
    "surveyed": (),
    "predicted": (NationalNote.PREDICTED(),),
    "ratio": (NationalNote.BY_RATIO(),),
    "no_adults": (NationalNote.NO_ADULTS(),),
    "too_few_adults": (NationalNote.TOO_FEW_ADULTS(),),
    "no_ratio": (NationalNote.NO_RATIO(),),
}


@dataclass(frozen=True)
class StratumRatio:
    """A stratum's share of adults over that of a surveyed stratum, as the team judges it.

    Attributes
    ----------
    stratum : str
        The stratum with no survey.
    ratio, lower, upper : float
        The ratio and its 95% range. Its logarithm is normal, with its own SD on each side.
    reference : str, optional
        The surveyed stratum. By default, all the surveyed strata together.

    Examples
    --------
    >>> import numpy as np
    >>> from hiddenpop import StratumRatio
    >>> draws = StratumRatio("rural", 0.4, lower=0.2, upper=0.8).sample(np.random.default_rng(1))
    >>> np.quantile(draws, [0.025, 0.5, 0.975]).round(1).tolist()
    [0.2, 0.4, 0.8]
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
    doubts: Notes = ()
    notes: Notes = ()

    @property
    def note(self) -> str:
        return text_of(self.notes)


def national_sizes(
    areas: pd.DataFrame,
    sizes: Sizes,
    *,
    covariates: Sequence[str] = (),
    ratios: Sequence[StratumRatio] = (),
    earlier: Sizes | None = None,
    known_total: float | None = None,
    shared_bias: float | None = None,
    msm: bool = False,
    level: float = 0.95,
    rng: Seed = 0,
) -> National:
    """From the surveyed areas' sizes to every area's, and to the nation's.

    Parameters
    ----------
    areas : pandas.DataFrame
        area, adults, the `covariates`, and optionally stratum and earlier_adults.
    sizes : mapping of str to SizeDistribution
        The size in each surveyed area.
    covariates : sequence of str
        Columns that predict an area's share of adults.
    ratios : sequence of StratumRatio
        For strata with no survey.
    earlier : mapping of str to SizeDistribution, optional
        The sizes in an earlier round, to borrow from.
    known_total : float, optional
        A total that the areas are made to add up to.
    shared_bias : float, optional
        The log SD of an error common to all areas, which no data here can reveal. It is taken as
        part of each area's stated error, and does not average out of the total. By default it
        is 58% of a typical area's variance, as in published studies, and at least 0.25.
    msm : bool
        Whether the population is men who have sex with men, and the adults are men.
    level : float
        The level of the interval, such as 0.95.
    rng : int or numpy.random.Generator
        The seed of the random draws.

    Returns
    -------
    National
        The table `areas`; the total's `estimate`, `lower` and `upper`; and its `doubts`.

    Notes
    -----
    logit(Nᵢ / adultsᵢ) = xᵢ'β + uᵢ, with a level for each stratum, uᵢ ~ Normal(0, τ²) and a half-t
    prior on τ. The total is summed draw by draw.

    References
    ----------
    Fay and Herriot (1979), "Estimates of income for small places", Journal of the American
    Statistical Association 74.

    Examples
    --------
    >>> import pandas as pd
    >>> from hiddenpop import Expert, expert_prior, national_sizes
    >>> areas = pd.DataFrame({"area": ["A", "B", "C"], "adults": [1e5, 2e5, 1e5]})
    >>> guesses = {"A": Expert("A", 1000, low=700), "B": Expert("B", 2000, low=1400)}
    >>> nation = national_sizes(areas, {area: expert_prior([e]) for area, e in guesses.items()})
    >>> nation.areas["estimate"].round(-2).tolist()  # 1% of adults
    [1000.0, 2000.0, 1000.0]
    """
    check_between(0, 5, shared_bias=shared_bias or 0)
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
        if shared_bias is None:
            shared_bias = _usual_shared_bias(sizes)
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
            parts = adults[rows] * np.exp(fit.tau[:, None] * rng.normal(size=draws[:, rows].shape))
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


def _usual_shared_bias(sizes: Sizes) -> float:
    _, lower, upper = np.log([each.summary(0.95) for each in sizes.values()]).T
    error = np.median(upper - lower) / (2 * critical_value(0.95))
    return max(float(error * math.sqrt(COMMON_TO_AREAS)), LEAST_SHARED_BIAS)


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
    shown = with_notes(shown, (BASES[basis] for basis in shown["basis"]))
    counted, has_share = table["estimate"].notna().to_numpy(), table["share"].notna().to_numpy()
    if not has_share.any():
        return National(areas=shown, notes=(NationalNote.NO_TOTAL(),))
    totals = draws[:, counted].sum(axis=1)
    estimate, lower, upper = summarised(totals, level).tolist()
    unsurveyed = counted & table["direct"].isna().to_numpy()
    extrapolated = float(np.median(draws[:, unsurveyed].sum(axis=1) / totals))
    share = float(np.median(draws[:, has_share].sum(axis=1)) / table["adults"][has_share].sum())

    doubts = []
    if not counted.all():
        doubts.append(NationalNote.INCOMPLETE(areas=some_names(sorted(table["area"][~counted]))))
    if unsurveyed.any() and table["stratum"].nunique() == 1 and not known:
        doubts.append(NationalNote.ONE_STRATUM())
    if msm and share < LEAST_MSM_SHARE:
        doubts.append(NationalNote.FEW_MSM())
    adding_up = NationalNote.GIVEN() if known else NationalNote.NOT_A_SUM()
    return National(
        areas=shown,
        estimate=estimate,
        lower=lower,
        upper=upper,
        share=share,
        extrapolated=extrapolated,
        complete=bool(counted.all()),
        doubts=tuple(doubts),
        notes=(NationalNote.EXTRAPOLATED(share=extrapolated), adding_up),
    )
