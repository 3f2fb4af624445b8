"""The exact tables, for the study team and for a confidential return to UNAIDS."""

from hiddenpop.disclosure.tables import Public
from hiddenpop.report.published import Published
from hiddenpop.report.spreadsheets import render_workbook
from hiddenpop.report.unaids import unaids_sheets
from hiddenpop.steps.declared import TABLES

FIRST = ("sizes", "indicators")


def restricted_files(exact: Published) -> dict[str, bytes]:
    """The data of figures and the keys of the noise are not for reading, and stay out."""
    listed = [name for name in exact.tables if TABLES[name].listed and TABLES[name].public]
    readable = {
        name: exact.tables[name].drop(columns=TABLES[name].named(Public.WORDED), errors="ignore")
        for name in dict.fromkeys([*FIRST, *listed])
    }
    files = {"results.xlsx": render_workbook(readable)}
    if sheets := unaids_sheets(exact):
        files["unaids.xlsx"] = render_workbook(sheets)
    return files
