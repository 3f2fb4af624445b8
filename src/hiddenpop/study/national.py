"""The settings that lead from the surveyed areas to every area and the nation."""

import math
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, PositiveFloat, model_validator

from hiddenpop.errors import suggest
from hiddenpop.study import analyses
from hiddenpop.study.base import Section
from hiddenpop.study.layouts import Names
from hiddenpop.study.rows import AreaRow, Size, Year
from hiddenpop.study.sample_layouts import is_weighted
from hiddenpop.study.targets import Target

if TYPE_CHECKING:
    from hiddenpop.study.study import Study

SHARED_BIAS = 0.25
_MSM = re.compile(r"\b(g?b?msm|hsh|мсм|sex with (other )?men|gay (and bisexual )?men)\b")
_WHOLE = re.compile(r"(?i)(grand |sub|national )?total:?|national|all( areas)?|итого|всего")


def is_same(name: str | None, other: str | None) -> bool:
    return (name or "").casefold().split() == (other or "").casefold().split()


class Ratio(Section):
    """For a stratum with no survey: its share of adults over that of the surveyed strata."""

    stratum: str
    """As in the `areas` sheet."""
    ratio: PositiveFloat
    """0.4 means that the population is 40% as common there."""
    lower: PositiveFloat
    """One chance in 40 that the ratio is lower."""
    upper: PositiveFloat
    """One chance in 40 that the ratio is higher."""
    reference: str | None = None
    """The surveyed stratum that the ratio is to. By default all of them together."""
    population: str | None = None
    """If blank, every population that has no ratio of its own for this stratum."""

    @model_validator(mode="after")
    def _within_its_range(self) -> Self:
        if not self.lower <= self.ratio <= self.upper or self.lower == self.upper:
            raise ValueError("`lower` must be below `upper`, with `ratio` between them.")
        if is_same(self.stratum, self.reference):
            raise ValueError("`reference` must be another stratum, one that has a survey.")
        return self


class KnownTotal(Section):
    """A national total from elsewhere. It is taken as exact, and the areas add up to it."""

    population: str
    """As in the sheets."""
    year: Year | None = None
    """The year of the surveys. Blank only if they have none."""
    total: Size
    """The number of people."""


class NationalSettings(Section):
    covariates: Names = []
    """Columns of numbers in the `areas` sheet that help to predict an area's share of adults, and
    its indicators. Take logs of skewed ones first."""
    ratios: list[Ratio] = []
    """A stratum with no survey and no ratio is left out of the total."""
    known_totals: list[KnownTotal] = []
    """Totals to benchmark the areas to."""
    shared_bias: Annotated[float, Field(ge=0, le=2)] = SHARED_BIAS
    """The SD, in the log of the size, of an error common to all areas. No data can show it, and it
    does not average out. 0.25 lets all be up to 1.6 times too high or too low together. Lower it
    only if separate teams used different methods."""
    related: dict[str, Names] = {}
    """For a population, the surveys that its indicators by area borrow from, in place of an earlier
    round. Each speaks for its own area or, if it has none, for its groups named after areas."""
    msm: Names | None = None
    """The populations of men who have sex with men, whose total is flagged if it is below 1% of
    adult men. By default those with a usual name, such as MSM."""
    all_areas_listed: bool = False
    """`yes` confirms that the `areas` sheet covers the nation although every area in it has an
    estimate. Until then such a total is marked as doubtful."""

    def is_msm(self, population: str) -> bool:
        if self.msm is None:
            return bool(_MSM.search(" ".join(re.split(r"[\W_]+", population.casefold()))))
        return any(is_same(population, name) for name in self.msm)


def areas_of(study: "Study", population: str, year: int | None) -> list[AreaRow]:
    """An area's row for the very year takes the place of its row for every year."""
    rows = [row for row in study.areas if row.population == population and row.year in (None, year)]
    return list({row.area: row for row in sorted(rows, key=lambda row: row.year or 0)}.values())


def samples(study: "Study") -> dict[str, Target]:
    """The weighted samples that have indicators and speak for one population, area and year."""
    found = {}
    for name in study.sample_layouts:
        surveys = analyses.members(study, name)
        weighted = name in study.settings.integrations or is_weighted(study.sample_layouts[name])
        if weighted and analyses.indicators(study, name) and len({s.target for s in surveys}) == 1:
            found[name] = analyses.target(study, name)
    return found


def check(study: "Study") -> Iterator[str]:
    """Mistakes in what these settings refer to."""
    yield from (f"config/config.yaml: 'national.{key}': {text}" for key, text in _settings(study))
    yield from _slips(study)
    yield from _totals(study)


def _unknown(key: str, name: str | None, known: Iterable[str], what: str) -> list[tuple[str, str]]:
    names = sorted(set(known))
    if name is None or any(is_same(name, each) for each in names):
        return []
    return [(key, f"there is no {what} '{name}'. {suggest(name, names)}")]


def _settings(study: "Study") -> Iterator[tuple[str, str]]:
    settings, usable = study.settings.national, samples(study)
    populations = {target.population for target in [*study.targets, *usable.values()]}
    if not study.areas:
        for key in ("covariates", "ratios", "known_totals"):
            if getattr(settings, key):
                yield key, "this needs the sheet config/areas.csv, with a row for every area."
    for name in set(settings.covariates) & set(AreaRow.model_fields):
        yield "covariates", f"'{name}' is one of the sheet's own columns. Copy it to a new one."
    for at, ratio in enumerate(settings.ratios if study.areas else []):
        yield from _unknown("ratios", ratio.population, populations, "population")
        for stratum in (ratio.stratum, ratio.reference):
            strata = (row.stratum for row in study.areas if row.stratum)
            yield from _unknown("ratios", stratum, strata, "stratum")
        for other in settings.ratios[:at]:
            if is_same(other.stratum, ratio.stratum) and is_same(
                other.population, ratio.population
            ):
                yield "ratios", f"'{ratio.stratum}' has two ratios for one population. Remove one."
    for at, known in enumerate(settings.known_totals if study.areas else []):
        yield from (("known_totals", text) for text in _known_total(study, known, at))
    for name in settings.msm or []:
        yield from _unknown("msm", name, populations, "population")
    for population, surveys in settings.related.items():
        yield from _unknown("related", population, populations, "population")
        for name in surveys:
            yield from _unknown(
                f"related.{population}", name, usable, "survey with weights and indicators"
            )
        own = [t for s, t in usable.items() if any(is_same(s, name) for name in surveys)]
        if any(is_same(target.population, population) for target in own):
            yield (
                f"related.{population}",
                "name surveys of another population. Earlier rounds are borrowed by default.",
            )


def _known_total(study: "Study", known: KnownTotal, position: int) -> Iterator[str]:
    def is_about(other: KnownTotal | Target) -> bool:
        return is_same(other.population, known.population) and other.year == known.year

    name = str(Target(known.population, None, known.year))
    rounds = {
        target._replace(area=None)
        for target in study.measured_targets
        if target.area and len(areas_of(study, target.population, target.year)) > 1
    }
    if not any(map(is_about, rounds)):
        yield f"'{name}' has no areas with estimates. {suggest(name, sorted(map(str, rounds)))}"
    for each in filter(is_about, rounds):
        adults = [row.adults or math.inf for row in areas_of(study, each.population, each.year)]
        if known.total >= sum(adults):
            yield f"'{name}' has a total above the adults in the areas sheet. Correct one."
    if any(map(is_about, study.settings.national.known_totals[:position])):
        yield f"'{name}' has two totals. Remove one."


def _totals(study: "Study") -> Iterator[str]:
    """A row that sums the others would double the nation."""
    for row in (row for row in study.areas if _WHOLE.fullmatch(row.area)):
        others = [each for each in areas_of(study, row.population, row.year) if each is not row]
        if others and (row.adults or 0) >= 0.9 * sum(each.adults or 0 for each in others):
            yield f"{row.origin}: '{row.area}' would count the other areas again. Delete the row."


def _slips(study: "Study") -> Iterator[str]:
    """A slip in a name would leave a population with no total, or count an area twice."""
    places = {(t.population, t.area) for t in [*study.targets, *(s.target for s in study.surveys)]}
    populations = {population for population, _ in places}
    listed = {(row.population, row.area) for row in study.areas}
    without_rows = sorted(populations - {population for population, _ in listed})
    told: set[str] = set()
    for row in study.areas:
        if row.population not in populations | told:
            told.add(row.population)
            for near in get_close_matches(row.population, without_rows, n=1, cutoff=0.85):
                yield f"{row.origin}: no data are on '{row.population}'. Did you mean '{near}'?"
    for population, area in sorted((p, a) for p, a in places - listed if a):
        rows = {r.area: r for r in study.areas if r.population == population}
        spare = [name for name in rows if (population, name) not in places]
        for near in get_close_matches(area, spare, n=1, cutoff=0.8):
            yield (
                f"{rows[near].origin}: no data are on '{near}', and '{area}' has no row. Spell "
                f"them alike or, if they are two areas, add a row for '{area}'."
            )
