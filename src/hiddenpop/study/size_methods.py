"""Not yet written."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hiddenpop.study.base import Section
from hiddenpop.study.layouts import Variable
from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.targets import Target

if TYPE_CHECKING:
    from hiddenpop.study.study import Study


class Recapture(Section):
    pass


class ScaleUp(Section):
    pass


def check(study: "Study") -> Iterator[str]:
    """Mistakes in what these settings refer to."""
    yield from ()


def variables(study: "Study", survey: SurveyRow) -> dict[str, Variable]:
    """The columns that these settings need of a survey."""
    return {}


def targets(study: "Study") -> Iterator[Target]:
    """The targets about which these settings give evidence."""
    yield from ()
