"""Rebuilding the weighted sample of any survey, pool or integration from its recipe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from hiddenpop.errors import InputError, located, setting
from hiddenpop.indicators.exposure import fewest_by_covariate
from hiddenpop.indicators.regression.layouts import outcome_based_sample
from hiddenpop.pipeline.job import job_id
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.study.designs import read_layout
from hiddenpop.study.rds import RdsSettings
from hiddenpop.study.sample_layouts import OutcomeBasedLayout, ProbabilityLayout, is_weighted
from hiddenpop.study.targets import check_above_sample
from hiddenpop.weights.layouts import layout_sample
from hiddenpop.weights.pooling import pool
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.respondents import alike, named, stack
from hiddenpop.weights.sample import WeightedSample
from hiddenpop.weights.subset import subset

if TYPE_CHECKING:
    from hiddenpop.indicators.integration.integrate import Integration

Spec = Mapping[str, Any]
Reader = Callable[[str], pd.DataFrame]
UNWEIGHTED = (
    "Nothing says how many people each respondent stands for, so this describes only those who "
    "took part, and may be far from the population."
)


@dataclass(frozen=True)
class LoadedSample:
    sample: WeightedSample
    respondents: pd.DataFrame
    """A row for each weight, with the columns that every survey behind the sample has."""
    doubt: str = ""
    """Why nothing estimated from the sample can be taken at face value, or nothing."""


def load_sample(job: RunningJob, spec: Spec) -> LoadedSample:
    """The sample of a recipe's `spec`, for a job that comes after the recipe's `after`."""
    return build_sample(spec, reader(job))


def reader(job: RunningJob) -> Reader:
    return lambda survey: job.read(job_id("ingest", survey), "respondents")


def build_sample(spec: Spec, read: Reader) -> LoadedSample:
    """As `load_sample`, where `read` gives a survey's respondents."""
    if spec["kind"] == "integration":
        return build_integration(spec, read, methods=[spec["weighting"]])[0]
    if spec["kind"] == "pool":
        return _pool(spec, [build_sample(part, read) for part in spec["parts"]])
    return (_rds if spec["kind"] == "rds" else _survey)(spec, read(spec["name"]))


def build_integration(
    spec: Spec, read: Reader, **options: Any
) -> tuple[LoadedSample, "Integration"]:
    """The adjusted sample, and all that `integrate` finds with these options."""
    from hiddenpop.indicators.integration.integrate import integrate

    own, reference = sides = [build_sample(part, read) for part in spec["parts"]]
    frames = [named(s.respondents, keys) for s, keys in zip(sides, spec["columns"], strict=True)]
    covariates = spec["covariates"]
    for name in covariates:
        frames[0][name], frames[1][name] = alike([frame[name] for frame in frames])
    with located(setting(f"integrations.{spec['name']}")):
        found = integrate(
            frames[0].join(own.respondents.filter(regex="^(indicator|group):")),
            frames[1],
            reference.sample,
            covariates=covariates,
            among=spec["among"],
            imputations=spec["imputations"],
            rng=spec["seed"],
            **options,
        )
    comparison = found.comparison.assign(fewest=fewest_by_covariate(found.comparison, *frames))
    loaded = LoadedSample(found.sample, own.respondents, found.doubt)
    return loaded, replace(found, comparison=comparison)


def _rds(spec: Spec, respondents: pd.DataFrame) -> LoadedSample:
    from hiddenpop.indicators.rds.shares import weighted_samples

    settings, size = RdsSettings(**spec["rds"]), spec["population_size"]
    check_above_sample(size, len(respondents), spec["prior_origin"])
    samples = weighted_samples(respondents, settings, size, np.random.default_rng(spec["seed"]))
    return LoadedSample(samples[settings.lead(size)], respondents)


def _survey(spec: Spec, respondents: pd.DataFrame) -> LoadedSample:
    layout = read_layout(spec["layout"])
    with located(setting(f"layouts.{spec['layout_name']}") + f", for {spec['name']}"):
        if not is_weighted(layout):
            sample = probability_sample(np.ones(len(respondents)))
            return LoadedSample(sample, respondents, UNWEIGHTED)
        if isinstance(layout, OutcomeBasedLayout):
            return LoadedSample(outcome_based_sample(layout, respondents), respondents)
        assert isinstance(layout, ProbabilityLayout)
        whole = layout_sample(layout, respondents)
        kept = whole.weights > 0
        if layout.domain:
            kept &= respondents["domain"].to_numpy(dtype=bool, na_value=False)
            if not kept.any():
                raise InputError(f"By column '{layout.domain.column}', nobody is in the `domain`.")
    people = respondents.filter(regex="^(?!replicate:)")[kept].reset_index(drop=True)
    for key in people.select_dtypes("category"):
        people[key] = people[key].cat.remove_unused_categories()
    return LoadedSample(subset(whole, kept), people)


def _pool(spec: Spec, loaded: list[LoadedSample]) -> LoadedSample:
    parts = {part["name"]: each for part, each in zip(spec["parts"], loaded, strict=True)}
    overlap = spec["overlap"] and {
        name: parts[name].respondents[f"overlap:{spec['name']}"].astype(float).rename(column)
        for name, column in spec["overlap"].items()
    }
    with located(setting(f"pools.{spec['name']}")):
        sample = pool(
            {name: each.sample for name, each in parts.items()},
            factors=spec["factors"],
            overlap=overlap,
            population_sizes=spec["population_sizes"],
        )
    return LoadedSample(sample, stack([each.respondents for each in loaded]))
