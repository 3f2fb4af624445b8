"""Columns that the tables of several steps share."""

from collections.abc import Mapping
from dataclasses import replace

from hiddenpop.disclosure.tables import NOTES, TARGET, Column, Public, number, text

ROUND = {name: TARGET[name] for name in ("population", "year")}


def interval(public: Public, of: str = "Its interval", *, prefix: str = "") -> dict[str, Column]:
    return {
        f"{prefix}{end}": number(f"{of}'s {end} end, at the study's `level`.", public)
        for end in ("lower", "upper")
    }


def worded(name: str, meaning: str) -> dict[str, Column]:
    """For notes whose English is in a column other than `note`."""
    return {name: text(meaning, Public.YES), "notes": NOTES["notes"]}


def private(columns: Mapping[str, Column]) -> dict[str, Column]:
    return {name: replace(column, public=Public.NO) for name, column in columns.items()}
