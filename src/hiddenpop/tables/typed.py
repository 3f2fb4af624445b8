"""Formats whose cells have types: workbooks and Parquet."""

from collections.abc import Mapping
from dataclasses import replace
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from hiddenpop.tables.column import Column, cell_text, clean_name
from hiddenpop.tables.grid import TOP_ROWS, find_top, require_header, table_of_rows
from hiddenpop.tables.limits import check_rows
from hiddenpop.tables.names import Headers
from hiddenpop.tables.request import Request
from hiddenpop.tables.table import Table


def table_of_columns(header: Headers, columns: Mapping[int, Column]) -> Table:
    """Rows are numbered from 1, as the data editors of statistical programs show them."""
    count = max((len(column.codes) for column in columns.values()), default=0)
    check_rows(count)
    return Table(header, columns, np.arange(count) + 1)


def read_workbook(stream: IO[bytes], request: Request) -> Table:
    from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(stream)
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if request.sheet or sheet.visible == SheetVisibleEnum.Visible
    ]
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False) for name in request.named(names)
    }
    tops = {
        name: find_top(sheet.to_python(skip_empty_area=False, nrows=TOP_ROWS), request)
        for name, sheet in sheets.items()
    }
    name = request.choose({name: top.header for name, top in tops.items()})
    require_header(tops[name])
    cells = sheets[name].to_python(skip_empty_area=False, preserve_errors=True)
    rows = [
        [cell.value if isinstance(cell, CellError) else cell for cell in row]
        for row in cells[tops[name].last_row :]
    ]
    table, columns = table_of_rows(tops[name], rows, request), {}
    for i, column in table.columns.items():
        numbers = {row[i] for row in rows if isinstance(row[i], float)}
        columns[i] = replace(column, typed=[cell_text(number) for number in numbers])
    return replace(table, columns=columns)


def read_parquet(stream: IO[bytes], request: Request) -> Table:

    file = ParquetFile(stream)
    check_rows(file.metadata.num_rows)
    fields = [field for field in file.schema_arrow if not pa.types.is_nested(field.type)]
    header = Headers([clean_name(field.name) for field in fields])
    columns = {
        i: Column.of(file.read([fields[i].name], use_threads=False).column(0))
        for i in request.positions_to_read(header)
    }
    return table_of_columns(header, columns)
