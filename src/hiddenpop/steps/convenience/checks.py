"""Mistakes in the two sides of an integration."""

from collections.abc import Iterator

from hiddenpop.study.checks.samples import Mistakes, at_keys, samples_are_sound, unweighted
from hiddenpop.study.sample_layouts import ConvenienceLayout
from hiddenpop.study.sample_settings import Integration
from hiddenpop.study.study import Study


def check(study: Study, unsound: set[str]) -> Iterator[str]:
    if samples_are_sound(study, unsound):
        for name, integration in study.settings.integrations.items():
            yield from at_keys(_sides(study, integration), f"integrations.{name}.")


def _sides(study: Study, integration: Integration) -> Mistakes:
    layout = study.layout(study.survey(integration.sample))
    if not isinstance(layout, ConvenienceLayout):
        yield "sample", f"the layout of {integration.sample} must say `design: convenience`."
    elif not layout.indicators:
        yield "sample", f"{integration.sample} has nothing to estimate. Give it `indicators`."
    if lacking := unweighted(study, integration.reference):
        yield "reference", f"{lacking} has no weights. Name a probability or RDS survey, or a pool."
