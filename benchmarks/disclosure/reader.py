"""The reader: turns published tables into what must be true of the cells."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.disclosure.cells import WHOLE, Cells, Vector
from benchmarks.disclosure.knowledge import Fact, Knowledge, Unequal
from benchmarks.disclosure.promises import Promise
from benchmarks.disclosure.questionnaire import EVERYONE, Answers

Tables = Mapping[str, pd.DataFrame]
KEY = ["survey", "indicator", "category", "by", "group"]
SIZES = ("surveys", "samples", "pools")
# A CSV file keeps twelve digits.
DIGITS = 1e-10


def read_folder(folder: Path) -> Tables:
    return {path.stem: pd.read_csv(path, encoding="utf-8-sig") for path in folder.glob("*.csv")}


def share_rows(tables: Tables) -> pd.DataFrame:
    """The rows of `indicators`, with '' for blank text."""
    text = [*KEY, "among", "bound"]
    rows = tables["indicators"]
    return rows.assign(**rows.reindex(columns=text).astype("str").fillna(""))


def read(cells: Cells, releases: Sequence[Tables], promise: Promise) -> Knowledge:
    """`releases` are the published tables, and of two the smaller comes first."""
    facts = [Fact(skip, 0, 0, "The skips") for skip in cells.skips()]
    readings = {
        (release, place): _Reading(cells, promise, tables, place, release)
        for release, tables in enumerate(releases)
        for place in cells.study.places
    }
    for reading in readings.values():
        facts += reading.facts
    if revised := cells.study.revised:
        facts.append(Fact(cells.count(cells.person, cells.groups[WHOLE], EVERYONE), 1, 1, "One"))
        facts += _signs_of_change(cells, readings[0, revised], readings[1, revised])
    # Without noise, the counts' own ranges already keep them apart.
    unequal = [each.unequal() for each in readings.values() if promise.noise and each.counts]
    return Knowledge(facts, unequal, 4 * _count_reach(promise))


def _count_reach(promise: Promise) -> int:
    return math.floor(promise.noise + promise.count_step / 2)


class _Reading:
    """What one release says of one survey or pool."""

    def __init__(
        self, cells: Cells, promise: Promise, tables: Tables, place: str, release: int
    ) -> None:
        self.cells, self.promise, self.name = cells, promise, f"{place} in release {release}"
        self.blocks = cells.blocks(place, release)
        self.indicators = {each.name: each for each in cells.study.questionnaire.indicators}
        self.facts: list[Fact] = []
        self.counts: dict[tuple[tuple[str, str], Answers, float, bool], Vector] = {}
        """By group, answers, published count and whether that may have been capped."""
        self.shares: dict[tuple[tuple[str, str], Answers, Answers], tuple[float, float]] = {}
        """The range of each exact share, by group and the answers that count for and against."""

        for name in SIZES:
            if name in tables and len(table := tables[name]):
                for n in table.loc[table["survey"] == place, "n"].dropna():
                    self._published(WHOLE, EVERYONE, n, f"n in {name}")
        rows = share_rows(tables).query("survey == @place")
        for row in rows.itertuples():
            self._row(row)
        self._names(rows)

    def unequal(self) -> Unequal:
        """Equal counts are published alike, so counts that are published otherwise differ."""
        _, _, published, is_capped = zip(*self.counts, strict=True)
        gap = np.subtract.outer(published, published)
        is_above = (gap > 0) & (gap <= 2 * _count_reach(self.promise)) & ~np.array(is_capped)
        counts = sparse.csr_array(np.array(list(self.counts.values())))
        return Unequal(counts, is_above | is_above.T, f"{self.name}: equal counts differ")

    def _count(self, group: tuple[str, str], answers: Answers) -> Vector:
        return self.cells.count(self.blocks, self.cells.groups[group], answers)

    def _know(self, count: Vector, low: float, high: float, source: str) -> None:
        self.facts.append(Fact(count, low, high, f"{self.name}: {source}"))

    def _published(
        self, group: tuple[str, str], answers: Answers, n: float, source: str, capped: bool = False
    ) -> None:
        if (key := (group, answers, n, capped)) not in self.counts:
            self.counts[key], reach = self._count(group, answers), _count_reach(self.promise)
            self._know(self.counts[key], n - reach, math.inf if capped else n + reach, source)

    def _row(self, row: Any) -> None:
        promise, indicator, group = (
            self.promise,
            self.indicators[row.indicator],
            (row.by, row.group),
        )
        if group not in self.cells.groups:
            return
        source = f"{row.indicator} {row.category} {group}"
        n, has_among = self._count(group, indicator.denominator), bool(row.among)
        if pd.isna(row.n):
            self._know(n, 0, promise.most_withheld[has_among], f"{source} is withheld")
            return
        self._know(n, promise.least_shown[has_among], math.inf, f"{source} is shown")
        self._published(group, indicator.denominator, row.n, f"{source} n")
        answers = indicator.numerators[row.category]
        if pd.notna(row.numerator):
            capped = bool(promise.noise) and row.numerator == row.n
            self._published(group, answers, row.numerator, f"{source} numerator", capped)
        if pd.isna(row.estimate):
            return

        half = DIGITS + (0 if row.bound else promise.share_steps[row.n >= 1000] / 2)
        low = -math.inf if row.bound == "under" else row.estimate - half
        high = math.inf if row.bound == "over" else row.estimate + half
        fewest = max(row.n - _count_reach(promise), promise.least_shown[has_among], 1)
        least, most = low - promise.noise / fewest, high + promise.noise / fewest
        self.shares[group, answers, indicator.denominator - answers] = least, most
        yes = self._count(group, answers)
        if not self.cells.study.equal_weights:
            self._know(yes, least > 0, math.inf, f"{source} share is above 0")
            self._know(n - yes, most < 1, math.inf, f"{source} share is below 1")
        elif promise.count_step > 1:
            if row.bound != "under":
                self._know(yes - low * n, -promise.noise, math.inf, f"{source} share")
            if row.bound != "over":
                self._know(yes - high * n, -math.inf, promise.noise, f"{source} share")

    def _names(self, rows: pd.DataFrame) -> None:
        """Which groups and categories have rows, and which have none."""
        least = self.promise.named_from - self.promise.noise
        most = self.promise.named_from + self.promise.noise - 1
        groups, categories = defaultdict(set), defaultdict(set)
        for row in rows.itertuples():
            groups[row.by].add(row.group)
            categories[row.indicator].add(row.category)

        for by in self.cells.study.questionnaire.groupings:
            sizes = {group: self._count((by.name, group), EVERYONE) for group in by.groups}
            self._named(sizes, groups[by.name], least, by.name)
            for group in sorted(set(by.groups) - groups[by.name]):
                for each in self.indicators.values():
                    n = self._count((by.name, group), each.denominator)
                    self._know(n, 0, most, f"{by.name} {group} has no rows")
        for name, each in self.indicators.items():
            if not each.is_yes_no:
                sizes = {key: self._count(WHOLE, said) for key, said in each.categories.items()}
                self._named(sizes, categories[name], least, name)
                for category in sorted(set(sizes) - categories[name]):
                    self._know(sizes[category], 0, most, f"{name} {category} has no rows")

    def _named(self, sizes: Mapping[str, Vector], named: set[str], least: float, of: str) -> None:
        for name in sorted(named & set(sizes)):
            self._know(sizes[name], least, math.inf, f"{of} {name} has rows")
        if named - set(sizes):
            unnamed = np.sum([size for name, size in sizes.items() if name not in named], axis=0)
            self._know(unnamed, 1, math.inf, f"{of} has a row in place of some")


def _signs_of_change(cells: Cells, without: _Reading, within: _Reading) -> Iterator[Fact]:
    """Whatever the weights, a share rises only with a yes and falls only with a no."""
    for (group, yes, no), (low, high) in without.shares.items():
        least, most = within.shares.get((group, yes, no), (low, high))
        if least > high or most < low:
            person = cells.count(cells.person, cells.groups[group], yes if least > high else no)
            yield Fact(person, 1, 1, f"The change in {sorted(yes)} {group}")
