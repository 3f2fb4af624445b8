"""Not yet written."""

from collections.abc import Iterator

from hiddenpop.report.disclosure import Rule
from hiddenpop.report.document import Block
from hiddenpop.report.published import Published

TABLES: dict[str, Rule] = {}


def chapter(results: Published) -> Iterator[Block]:
    yield from ()
