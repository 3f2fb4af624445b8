"""How a result table is made safe. No table and no column is published unless a rule names it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray
from hiddenpop.disclosure.indicators import WITHHELD
from hiddenpop.disclosure.noise import DESIGN, Noise
from hiddenpop.disclosure.rounding import percents, rough


@dataclass(frozen=True)
class Gate:
    """What a rule may draw on."""

    exact: Mapping[str, pd.DataFrame]
    cells: pd.DataFrame
    """The protected copy of `indicators`."""
    noise: Noise
    level: float
    withheld: Collection[str] = ()
    """Surveys none of whose indicators may be shown."""

    def draw(self, purpose: str, table: pd.DataFrame, *columns: str) -> FloatArray:
        """Noise in people for each row, which changes with its survey and with these columns."""
        keys = self.noise.keys(sources(table), DESIGN)
        return self.noise.people(purpose, keys, *(table[column] for column in columns))


Protect = Callable[[pd.DataFrame, Gate], pd.DataFrame]


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Columns are given as names with spaces between."""

    plain: str = ""
    """Published as they are: names, the team's own inputs, and what `protect` has made safe."""
    counts: str = ""
    """Head counts, which get noise and are rounded."""
    shares: str = ""
    """Shares of the row's `n` people, which get noise and are rounded."""
    rough: str = ""
    """Figures that are given to two significant digits."""
    rests_on_n: bool = False
    """The counts, shares and rough figures are withheld where `n` is too few."""
    fewest: str | None = None
    """A column with the least head count that a row could give away. A row goes, names and all,
    where that is small."""
    protect: Protect | None = None
    """What is particular to the table. It comes first."""
    listed: bool = True
    """False for the data of a figure, which stay out of the CSV files and the workbook."""

    @property
    def columns(self) -> list[str]:
        return f"{self.plain} {self.counts} {self.shares} {self.rough}".split()

    def apply(self, table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
        if self.fewest and len(table):
            table = table[~gate.noise.is_small(sources(table), table[self.fewest])]
        if self.protect and len(table):
            table = self.protect(table, gate)
        if len(table):
            table = self._figures(table, gate)
        return table[[name for name in table if name in self.columns]].reset_index(drop=True)

    def _figures(self, table: pd.DataFrame, gate: Gate) -> pd.DataFrame:
        def given(columns: str) -> list[str]:
            return [name for name in columns.split() if name in table]

        noise, surveys = gate.noise, sources(table)
        figures = {name: noise.counts(surveys, table[name].round()) for name in given(self.counts)}
        figures |= {name: rough(table[name]) for name in given(self.rough)}
        for name in given(self.shares):
            moved = gate.draw(name, table, name, "n") / table["n"].clip(lower=1)
            figures[name] = percents((table[name] + moved).clip(0, 1), table["n"])
        if not self.rests_on_n:
            return table.assign(**figures)
        few = noise.too_few(surveys, table["n"])
        table = table.assign(**{name: np.where(few, np.nan, v) for name, v in figures.items()})
        if "note" in table:
            table["note"] = table["note"].astype("str").mask(few, WITHHELD)
        return table


def sources(table: pd.DataFrame) -> pd.Series:
    """For each row, the name under which its respondents' noise keys are kept."""
    names = table.reindex(columns=["source", "survey"]).astype("str")
    return names["source"].fillna(names["survey"])
