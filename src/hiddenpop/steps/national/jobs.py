"""The one job that looks across areas and rounds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from hiddenpop.pipeline.job import Job, Stage, Told
from hiddenpop.steps.national.areas import areas_of, samples
from hiddenpop.steps.samples.recipes import sample_recipe
from hiddenpop.study.names import is_same, spelled_among
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target

STAGE = Stage.AFTER_CONSENSUS


class Compared(Told):
    target: Target
    among: dict[str, str | None]
    """For each indicator."""


class RoundSettings(Told):
    """The arguments of a `Round`, with every name spelled as in the sheets."""

    population: str
    year: int | None
    areas: list[dict[str, Any]]
    is_measured: bool
    has_own_rows: bool
    ratios: list[dict[str, Any]]
    known_total: float | None
    msm: bool
    related: list[str]


class National(Job):
    step = "national"
    rounds: list[RoundSettings]
    samples: dict[str, Compared]
    covariates: list[str]
    shared_bias: float | None
    all_areas_listed: bool
    disclosure: DisclosureSettings
    level: float
    seed: int


def jobs(study: Study, earlier: Sequence[Job]) -> Iterator[National]:
    settings, compared = study.settings, _compared_samples(study)
    sized = {(t.population, t.year) for t in study.measured_targets if t.area}
    totalled = {each for each in sized if len(areas_of(study, *each)) > 1}
    if not (totalled or compared):
        return
    rounds = sized | {(target.population, target.year) for target in compared.values()}
    told = {
        name: Compared(
            target=compared[name], among={key: i.among for key, i in layout.indicators.items()}
        )
        for name, layout in study.sample_layouts.items()
        if name in compared
    }
    populations = {population for population, _ in totalled}
    rows = [*study.areas, *study.experts, *study.decisions, *study.other_estimates]
    yield National(
        rounds=[
            _round(study, population, year, list(compared), (population, year) in sized)
            for population, year in sorted(rounds, key=lambda each: (each[0], each[1] or 0))
        ],
        samples=told,
        covariates=settings.national.covariates,
        shared_bias=settings.national.shared_bias,
        all_areas_listed=settings.national.all_areas_listed,
        disclosure=settings.disclosure,
        level=settings.level,
        seed=settings.seed,
        after=["triangulate", *filter(None, (sample_recipe(study, s).weighted_by for s in told))],
        uses=[
            "setting national",
            "setting consensus",
            "setting seed",
            *(row.key for row in rows if row.population in populations),
        ],
        gives=[{"method": "national"}],
    )


def _compared_samples(study: Study) -> dict[str, Target]:
    """Those whose population has another round or area, and those named as related."""
    found, targets = samples(study), defaultdict(set)
    for target in found.values():
        targets[target.population].add(target)
    named = [name for names in study.settings.national.related.values() for name in names]
    return {
        name: target
        for name, target in found.items()
        if len(targets[target.population]) > 1 or any(is_same(name, each) for each in named)
    }


def _round(
    study: Study, population: str, year: int | None, surveys: list[str], is_measured: bool
) -> RoundSettings:
    settings, areas = study.settings.national, areas_of(study, population, year)
    strata = {row.stratum for row in areas if row.stratum}

    ratios = {
        stratum: each.model_dump(exclude={"population"})
        | {"stratum": stratum, "reference": spelled_among(each.reference, strata)}
        for each in sorted(settings.ratios, key=lambda each: each.population is not None)
        if each.population is None or is_same(each.population, population)
        if (stratum := spelled_among(each.stratum, strata))
        and (not each.reference or spelled_among(each.reference, strata))
    }
    known = (k for k in settings.known_totals if is_same(k.population, population))
    related = [
        n for key, names in settings.related.items() if is_same(key, population) for n in names
    ]
    return RoundSettings(
        population=population,
        year=year,
        areas=[r.model_dump(include={"area", "adults", "stratum"}) | r.covariates for r in areas],
        is_measured=is_measured,
        has_own_rows=any(row.year for row in areas),
        ratios=[ratios[stratum] for stratum in sorted(ratios)],
        known_total=next((each.total for each in known if each.year == year), None),
        msm=settings.is_msm(population),
        related=[name for name in surveys if any(is_same(name, each) for each in related)],
    )
