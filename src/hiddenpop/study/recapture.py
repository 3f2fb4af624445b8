"""The settings of a recapture between two RDS surveys."""

from pydantic import Field

from hiddenpop.study.base import Section
from hiddenpop.study.layouts import Names
from hiddenpop.study.scale_up import ScaleUp as ScaleUp


class Recapture(Section):
    """The estimate is for the second survey's population, area and year."""

    first: str
    """The earlier RDS survey. Only its number of respondents is used."""
    second: str
    """The later RDS survey."""
    column: str
    """The second survey's column that says who took part in the first."""
    positive: Names = Field(default=[])
    """The answers that mean they did. May be left out for yes, true or 1."""
    negative: Names = Field(default=[])
    """The answers that mean they did not, as for an indicator."""
