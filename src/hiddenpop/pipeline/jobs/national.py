"""The one job that looks across areas and rounds."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from hiddenpop.pipeline.job import Job, job_id
from hiddenpop.study.areas import areas_of, samples
from hiddenpop.study.names import is_same, spelled_among
from hiddenpop.study.study import Study
from hiddenpop.study.targets import Target


def jobs(study: Study) -> Iterator[Job]:
    settings, compared = study.settings, _compared_samples(study)
    sized = {(t.population, t.year) for t in study.measured_targets if t.area}
    totalled = {each for each in sized if len(areas_of(study, *each)) > 1}
    if not (totalled or compared):
        return
    rounds = sized | {(target.population, target.year) for target in compared.values()}
    rds = {survey.survey for survey in study.rds_surveys}
    told = [
        {
            "survey": name,
            "job": job_id("weight" if name in rds else "analyse", name),
            "target": compared[name],
            "among": {key: each.among for key, each in layout.indicators.items()},
        }
        for name, layout in study.sample_layouts.items()
        if name in compared
    ]
    populations = {population for population, _ in totalled}
    rows = [*study.areas, *study.experts, *study.decisions, *study.other_estimates]
    yield Job(
        step="national",
        spec={
            "rounds": [
                _round(study, population, year, list(compared))
                | {"is_measured": (population, year) in sized}
                for population, year in sorted(rounds, key=lambda each: (each[0], each[1] or 0))
            ],
            "samples": told,
            **settings.national.model_dump(
                include={"covariates", "shared_bias", "all_areas_listed"}
            ),
            **settings.model_dump(include={"disclosure", "level", "seed"}),
        },
        after=["triangulate", *(str(sample["job"]) for sample in told)],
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


def _round(study: Study, population: str, year: int | None, surveys: list[str]) -> dict[str, Any]:
    """The arguments of a `Round`, with every name spelled as in the sheets."""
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
    return {
        "population": population,
        "year": year,
        "areas": [
            row.model_dump(include={"area", "adults", "stratum"}) | row.covariates for row in areas
        ],
        "has_own_rows": any(row.year for row in areas),
        "ratios": [ratios[stratum] for stratum in sorted(ratios)],
        "known_total": next((each.total for each in known if each.year == year), None),
        "msm": settings.is_msm(population),
        "related": [name for name in surveys if any(is_same(name, each) for each in related)],
    }
