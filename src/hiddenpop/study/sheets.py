"""Reading a study's sheets into checked rows."""

import math
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from hiddenpop.errors import Problems
from hiddenpop.study.base import as_key, validate
from hiddenpop.study.rows import (
    AreaRow,
    CaptureRow,
    DecisionRow,
    ExpertRow,
    MultiplierRow,
    OtherEstimateRow,
    Row,
    SurveyRow,
)
from hiddenpop.tables.read import Table, read_table

SHEETS: tuple[type[Row], ...] = (
    SurveyRow,
    ExpertRow,
    MultiplierRow,
    CaptureRow,
    OtherEstimateRow,
    DecisionRow,
    AreaRow,
)
AnyRow = TypeVar("AnyRow", bound=Row)


def sheet_columns(model: type[Row]) -> list[str]:
    """A sheet's columns, those that identify a row first."""
    names = dict.fromkeys([*model.identity, *model.model_fields])
    return [name for name in names if name not in ("origin", "covariates")]


def find_sheets(root: Path) -> dict[str, Path]:
    """Each sheet's file, in whichever format it was saved."""
    names = [model.sheet_name for model in SHEETS]
    found: dict[str, Path] = {}
    strays = []
    problems = Problems()
    for path in sorted((root / "config").iterdir()):
        name, *endings = as_key(path.name).split(".")
        # Editors leave lock files and backups beside the sheets.
        if name.startswith("~") or path.name.endswith("~") or {"bak", "tmp", "orig"} & {*endings}:
            continue
        if name in found:
            problems.append(f"config/ holds both {found[name].name} and {path.name}. Remove one.")
        elif name in names:
            found[name] = path
        else:
            strays.append(path)
    absent = [name for name in names if name not in found]
    for path in strays:
        if near := get_close_matches(as_key(path.stem), absent, n=1, cutoff=0.8):
            problems.append(f"config/{path.name} is no sheet. Name it {near[0]}{path.suffix}.")
    problems.raise_any()
    return found


def read_sheet(
    path: Path, model: type[AnyRow], problems: Problems, *, covariates: Sequence[str] = ()
) -> list[AnyRow]:
    """The rows that are sound. `problems` gets the mistakes in the others."""
    where = f"config/{path.name}"
    columns = sheet_columns(model)
    required = [name for name in columns if model.model_fields[name].is_required()]
    table = None
    with problems.gather(where):
        table = read_table(path, columns=[*required, *covariates], optional=columns)
    if table is None:
        return []

    absent = [name for name in columns if not table.has(name)]
    for header in table.unread:
        if near := get_close_matches(as_key(header), absent, n=1, cutoff=0.75):
            problems.append(f"{where}: the column '{header}' is unknown. Name it '{near[0]}'.")
    names = [*(name for name in columns if name not in absent), *covariates]
    cells: dict[str, list[Any]] = {}
    for name in names:
        with problems.gather(where):
            cells[name] = _cells(table, name, name in covariates or _is_number(model, name))
    if cells.keys() != set(names):
        return []

    rows = []
    for position, number in enumerate(table.rows):
        given = {name: column[position] for name, column in cells.items()}
        if covariates:
            values = {name: given.pop(name) for name in covariates}
            given["covariates"] = {name: v for name, v in values.items() if v is not None}
        origin = f"{where}, row {number}"
        with problems.gather(origin):
            rows.append(validate(model, {**given, "origin": origin}))
    return rows


def _is_number(model: type[Row], name: str) -> bool:
    return any(kind in str(model.model_fields[name].annotation) for kind in ("int", "float"))


def _cells(table: Table, name: str, as_number: bool) -> list[Any]:
    if as_number:
        return [None if math.isnan(value) else float(value) for value in table.numbers(name)]
    return [value if isinstance(value, str) else None for value in table.text(name)]
