"""The exact tables, for the study team and for a confidential return to UNAIDS."""

from hiddenpop.report.published import Published
from hiddenpop.report.spreadsheets import render_workbook
from hiddenpop.report.unaids import unaids_sheets

NOT_FOR_READING = {
    "noise_keys",
    "protected_area_indicators",
    "distributions",
    "trees",
    "plan_values",
}
"""Secrets, and working data."""
FIRST = ("sizes", "indicators")


def restricted_files(exact: Published) -> dict[str, bytes]:
    names = dict.fromkeys([*FIRST, *(name for name in exact.tables if name not in NOT_FOR_READING)])
    files = {"results.xlsx": render_workbook({name: exact.tables[name] for name in names})}
    if sheets := unaids_sheets(exact):
        files["unaids.xlsx"] = render_workbook(sheets)
    return files
