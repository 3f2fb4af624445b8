"""Numbers as people write them, with either decimal mark and with thousands separators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from hiddenpop.arrays import BoolArray, FloatArray

_PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
# The last form is the Indian one, 1,50,000.
_GROUPED = r"[+-]?([1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"
_SWAP_MARKS = str.maketrans(".,", ",.")


@dataclass(frozen=True)
class Readings:
    """Each text as a number if the decimal mark is a point, and if it is a comma; else NaN."""

    point: FloatArray
    comma: FloatArray

    @property
    def ambiguous(self) -> BoolArray:
        return np.abs(self.point - self.comma) > 0

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some text can only be read with."""
        point, comma = ~np.isnan(self.point), ~np.isnan(self.comma)
        return {mark for mark, only in [(".", point > comma), (",", comma > point)] if only.any()}

    def numbers(self, mark: str | None) -> FloatArray:
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def read_numbers(values: pd.Series) -> Readings:
    if not values.str.isascii().all():
        values = values.map(_western_digits).astype("str")
    point = _with_point(values)
    comma = np.where(values.str.contains(".", regex=False), np.nan, point)
    marked = values.str.contains(r",|^[+-]?\d{1,3}(?:\.\d{3})+$").to_numpy()
    if marked.any():
        comma[marked] = _with_point(values[marked].str.translate(_SWAP_MARKS))
    return Readings(point, comma)


def _western_digits(text: str) -> str:
    digits = "".join(str(int(letter)) if letter.isdecimal() else letter for letter in text)
    return digits.translate(str.maketrans("−－．，٫", "--.,.", "٬"))


def _with_point(values: pd.Series) -> FloatArray:
    plain = values.str.fullmatch(_PLAIN)
    if not plain.all():
        grouped = values.str.fullmatch(_GROUPED)
        values = values.mask(grouped, values[grouped].str.replace(r"[, '’]", "", regex=True))
        values = values.where(plain | grouped)
    numbers = pa.array(values).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(numbers), numbers, np.nan)
