"""The reference page of the result tables, made from their declarations."""

from collections.abc import Iterator
from pathlib import Path

from hiddenpop.disclosure.tables import ResultTable
from hiddenpop.steps import parts

TYPES = {
    "str": "text",
    "Int64": "whole",
    "float64": "number",
    "boolean": "true or false",
    "object": "list of numbers",
}
OPENING = """\
# Result tables

<!-- Made by `make generated` from each step's tables.py. -->

Each table is `data/processed/results/NAME.parquet`, exact. The last column says whether and how a
column is in `reports/`; see [Disclosure](disclosure.md). A column that is not declared is never
published. A study has only the tables that its methods make.
"""


def tables_page() -> str:
    lines = [OPENING]
    for module in parts("tables"):
        for name, table in module.TABLES.items():
            lines += _section(name, table)
    return "\n".join(lines)


def _section(name: str, table: ResultTable) -> Iterator[str]:
    yield f"## `{name}`\n"
    only_drawn = " In public it is only drawn." * (bool(table.public) and not table.listed)
    yield f"{table.meaning}{only_drawn}\n"
    yield "| Column | Type | Meaning | Public |\n|---|---|---|---|"
    for title, column in table.columns.items():
        yield f"| `{title}` | {TYPES[column.dtype]} | {column.meaning} | {column.public.value} |"
    yield ""


if __name__ == "__main__":
    Path("docs/tables.md").write_text(tables_page(), encoding="utf-8")
