"""Tables as CSV and as an Excel workbook, with users' text kept as text."""

import io
from collections.abc import Mapping
from datetime import datetime

import pandas as pd
import xlsxwriter

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def render_csv(table: pd.DataFrame) -> bytes:
    """An apostrophe stops a spreadsheet from running a name, and the mark tells it the encoding."""
    safe = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        safe[name] = table[name].astype("str").str.replace(_FORMULA_START, r"'\1", regex=True)
    return safe.to_csv(index=False, float_format="%.12g", lineterminator="\n").encode("utf-8-sig")


def render_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    file = io.BytesIO()
    as_text = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(file, as_text) as book:
        # A fixed date keeps the same results the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        heading = book.add_format(
            {"bold": True, "font_color": "white", "bg_color": "#12486b", "text_wrap": True}
        )
        whole, decimal = (book.add_format({"num_format": f}) for f in ("#,##0", "#,##0.000"))
        for name, table in sheets.items():
            sheet = book.add_worksheet(name[:31])
            sheet.write_row(0, 0, table.columns, heading)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            for position, (title, column) in enumerate(table.items()):
                known = column.reset_index(drop=True).dropna()
                if pd.api.types.is_numeric_dtype(column):
                    is_whole = column.dtype.kind != "f" or (known.abs() >= 100).mean() > 0.5
                    style = None if title.lower() == "year" else whole if is_whole else decimal
                    write, width = sheet.write, 10
                else:
                    known = known.astype("str")
                    write, style, width = sheet.write_string, None, max(map(len, known), default=0)
                sheet.set_column(position, position, min(max(width, len(title)), 60) + 3, style)
                for row, value in zip(known.index, known.tolist(), strict=True):
                    write(row + 1, position, value)
    return file.getvalue()
