"""Not yet written."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hiddenpop.study.base import Section
from hiddenpop.study.layouts import Names

if TYPE_CHECKING:
    from hiddenpop.study.study import Study


class NationalSettings(Section):
    covariates: Names = []


def check(study: "Study") -> Iterator[str]:
    """Mistakes in what these settings refer to."""
    yield from ()
