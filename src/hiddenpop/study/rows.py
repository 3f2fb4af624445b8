"""The rows of each sheet. A field's docstring is its entry in the reference page."""

import re
from itertools import pairwise
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, field_validator, model_validator

from hiddenpop.study.base import Section
from hiddenpop.study.surveys import SurveyFile
from hiddenpop.study.targets import Target


def _from_percent(level: object) -> object:
    percent = re.fullmatch(r"(\d\d(\.\d+)?) ?%?", str(level))
    return round(float(percent[1]) / 100, 10) if percent else level


Level = Annotated[float, BeforeValidator(_from_percent), Field(ge=0.5, lt=1)]
Year = Annotated[int, Field(ge=1900, le=2200)]
Size = Annotated[float, Field(ge=1, le=1e10)]


class Row(Section):
    sheet_name: ClassVar[str]
    identity: ClassVar[tuple[str, ...]]
    """The columns that tell one row from another."""

    origin: str = Field("", exclude=True)
    """The file and row, for messages. It is not dumped, so that moving a row reruns nothing."""

    @property
    def key(self) -> str:
        """What the manifest calls this row."""
        names = (str(getattr(self, column) or "") for column in self.identity)
        return f"sheet {self.sheet_name}: {' / '.join(names)}"

    @property
    def files(self) -> list[str]:
        """The user's files that this row names."""
        return []

    def _check_rising(self, *columns: str) -> None:
        given = [(name, getattr(self, name)) for name in columns if getattr(self, name)]
        for (first, low), (second, high) in pairwise(given):
            if low >= high:
                raise ValueError(f"{first} ({low:.10g}) must be below {second} ({high:.10g}).")


class TargetRow(Row):
    population: str
    """The population, spelled as in the other sheets."""
    area: str | None = None
    """The city or region."""
    year: Year | None = None
    """The year of the data."""

    @property
    def target(self) -> Target:
        return Target(self.population, self.area, self.year)


class SurveyRow(SurveyFile, TargetRow):
    """One row a survey."""

    sheet_name = "surveys"
    identity = ("survey",)

    survey: str
    """A name of your choice."""
    layout: str
    """The layout in config.yaml that says how its columns are read."""
    population: str = ""
    """The population surveyed. If blank, the survey's name."""


class ExpertRow(TargetRow):
    """What each expert believed before seeing the data. A blank year means every year."""

    sheet_name = "experts"
    identity = ("population", "area", "year", "expert")

    expert: str
    """The expert's name or role, as the report should print it."""
    median: Size
    """The size is as likely to be below this as above it."""
    low: Size | None = None
    """One chance in 20 that the size is lower."""
    high: Size | None = None
    """One chance in 20 that the size is higher."""
    q25: Size | None = None
    """One chance in 4 that the size is lower."""
    q75: Size | None = None
    """One chance in 4 that the size is higher."""

    @model_validator(mode="after")
    def _rising(self) -> Self:
        self._check_rising("low", "q25", "median", "q75", "high")
        return self


class MultiplierRow(Row):
    """Counts of people who got a service or an object that a survey asks about."""

    sheet_name = "multipliers"
    identity = ("survey", "indicator")

    survey: str
    """A survey, pool or integration."""
    indicator: str
    """Its yes-or-no indicator for having got the service or object."""
    count: Annotated[int, Field(ge=1, le=10**10)]
    """Distinct members of the population who got it."""
    kind: Literal["service", "object", "event"] = "service"
    """What was counted."""
    count_is_estimate: bool = False
    """`yes` if the count is itself an estimate, which adds Poisson error."""


class OtherEstimateRow(TargetRow):
    """Estimates made elsewhere. One with no interval has no weight unless a decision gives some."""

    sheet_name = "other_estimates"
    identity = ("population", "area", "year", "label")

    label: str
    """Its method or source."""
    estimate: Size
    """The size."""
    lower: PositiveFloat | None = None
    """The lower end of its interval."""
    upper: Size | None = None
    """The upper end of its interval."""
    level: Level = 0.95
    """The interval's level, as 0.9 or 90."""

    @model_validator(mode="after")
    def _whole_interval(self) -> Self:
        if (self.lower is None) != (self.upper is None):
            raise ValueError("give both lower and upper, or neither.")
        self._check_rising("lower", "upper")
        if self.lower and self.upper and not self.lower <= self.estimate <= self.upper:
            raise ValueError("the estimate must lie between lower and upper.")
        return self


class DecisionRow(TargetRow):
    """How far the team trusts a source. A blank year means every year."""

    sheet_name = "decisions"
    identity = ("population", "area", "year", "method", "label")

    method: str
    """As in the `sizes` table."""
    label: str | None = None
    """As in the `sizes` table. If blank, the method's estimates that count by default."""
    confidence: Annotated[float, Field(ge=0, le=100)]
    """In percent. 0 leaves the source out, 50 doubles its spread, 100 gives it full weight."""
    reason: str
    """Printed in the report."""

    @field_validator("confidence")
    @classmethod
    def _not_a_fraction(cls, confidence: float) -> float:
        if 0 < confidence <= 1:
            raise ValueError(
                f"is in percent: write {confidence * 100:g}, not {confidence:g}, in a cell that "
                "is not formatted as a percentage."
            )
        return confidence


class AreaRow(TargetRow):
    """Every area of the nation, surveyed or not. A blank year means every year.

    Further columns are covariates, used where `national.covariates` names them.
    """

    sheet_name = "areas"
    identity = ("population", "area", "year")

    area: str
    """The city or region."""
    adults: Size | None = None
    """The adults from whom the population comes, such as men aged 15 to 49."""
    stratum: str | None = None
    """A kind of area, such as urban or rural."""
    covariates: dict[str, float] = Field(default_factory=dict)
