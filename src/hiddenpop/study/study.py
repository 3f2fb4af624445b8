"""A study: its settings and sheets, and what follows from them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from hiddenpop.study import analyses, size_methods
from hiddenpop.study.layouts import Layout, RdsLayout, Variable
from hiddenpop.study.rows import (
    AreaRow,
    CaptureRow,
    DecisionRow,
    ExpertRow,
    MultiplierRow,
    OtherEstimateRow,
    Row,
    SurveyRow,
    TargetRow,
)
from hiddenpop.study.settings import Settings
from hiddenpop.study.targets import Target

AnyTargetRow = TypeVar("AnyTargetRow", bound=TargetRow)


@dataclass(frozen=True)
class Study:
    root: Path
    settings: Settings
    surveys: list[SurveyRow]
    experts: list[ExpertRow]
    multipliers: list[MultiplierRow]
    captures: list[CaptureRow]
    other_estimates: list[OtherEstimateRow]
    decisions: list[DecisionRow]
    areas: list[AreaRow]

    @property
    def rows(self) -> list[Row]:
        return [row for sheet in vars(self).values() if isinstance(sheet, list) for row in sheet]

    def layout(self, survey: SurveyRow) -> Layout:
        return self.settings.layouts[survey.layout]

    @cached_property
    def sample_layouts(self) -> dict[str, Layout]:
        """For each survey, pool and integration, the layout that names its indicators."""
        layouts = {survey.survey: self.layout(survey) for survey in self.surveys}
        derived = analyses.derived(self).items()
        return layouts | {name: layouts[first] for name, first in derived if first in layouts}

    def survey(self, name: str) -> SurveyRow:
        return next(survey for survey in self.surveys if survey.survey == name)

    def extra_variables(self, survey: SurveyRow) -> dict[str, Variable]:
        """The columns that analyses outside its layout need of a survey."""
        return analyses.variables(self, survey) | size_methods.variables(self, survey)

    @property
    def rds_surveys(self) -> list[SurveyRow]:
        return [survey for survey in self.surveys if isinstance(self.layout(survey), RdsLayout)]

    @cached_property
    def measured_targets(self) -> frozenset[Target]:
        """The targets about which some method has evidence."""
        sources: list[TargetRow] = [*self.rds_surveys, *self.captures, *self.other_estimates]
        own = (source.target for source in sources)
        return frozenset([*own, *analyses.targets(self), *size_methods.targets(self)])

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        """The measured targets, and those that only experts have spoken of."""
        targets = set(self.measured_targets)
        for expert in sorted(self.experts, key=lambda expert: expert.year is None):
            if not any(expert.target.covers(target) for target in targets):
                targets.add(expert.target)
        return tuple(sorted(targets, key=Target.sort_key))

    def experts_for(self, target: Target) -> list[ExpertRow]:
        """An expert's row for the very year takes the place of their row for every year."""
        rows = general_first([row for row in self.experts if row.target.covers(target)])
        return sorted({row.expert: row for row in rows}.values(), key=lambda row: row.expert)

    def expert_median(self, target: Target) -> float | None:
        medians = [expert.median for expert in self.experts_for(target)]
        return fmean(medians) if medians else None

    def prior_origin(self, survey: SurveyRow) -> str:
        """Where a survey's prior was given. It has no row numbers, which other rows would shift."""
        files = [expert.origin.partition(",")[0] for expert in self.experts]
        return f"{files[0]}, rows for {survey.target}" if self.experts_for(survey.target) else ""

    def decisions_for(self, target: Target) -> list[DecisionRow]:
        """The most particular decision comes last, and prevails."""
        rows = [row for row in self.decisions if row.target.covers(target)]
        return sorted(general_first(rows), key=lambda row: row.label is not None)

    def area_for(self, target: Target) -> AreaRow | None:
        rows = general_first([row for row in self.areas if row.target.covers(target)])
        return rows[-1] if rows else None

    def multipliers_for(self, name: str) -> list[MultiplierRow]:
        return [row for row in self.multipliers if row.survey == name]


def general_first(rows: list[AnyTargetRow]) -> list[AnyTargetRow]:
    return sorted(rows, key=lambda row: row.year is not None)
