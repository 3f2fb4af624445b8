"""Numbers as people write them, with either decimal mark and with thousands separators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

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

    def numbers(self) -> FloatArray:
        """Each text's one reading, or that with a decimal point where it has two."""
        return np.where(np.isnan(self.point), self.comma, self.point)


def read_numbers(values: pd.Series) -> Readings:
    text = pa.array(values)
    if not values.str.isascii().all():
        text = pa.array(map(_western_digits, values), pa.string())
    point = _with_point(text)
    comma = np.where(_where(pc.match_substring(text, ".")), np.nan, point)
    marked = _where(pc.match_substring_regex(text, r",|^[+-]?\d{1,3}(\.\d{3})+$"))
    if marked.any():
        swapped = [cell.translate(_SWAP_MARKS) for cell in text.filter(marked).to_pylist()]
        comma[marked] = _with_point(pa.array(swapped))
    return Readings(point, comma)


def _where(truths: pa.Array) -> BoolArray:
    return truths.to_numpy(zero_copy_only=False)


def _western_digits(text: str) -> str:
    digits = "".join(str(int(letter)) if letter.isdecimal() else letter for letter in text)
    return digits.translate(str.maketrans("−－．，٫", "--.,.", "٬"))


def _with_point(text: pa.Array) -> FloatArray:
    number = pc.match_substring_regex(text, f"^({_PLAIN}|{_GROUPED})$")
    digits = pc.replace_substring_regex(pc.if_else(number, text, None), "[, '’]", "")
    numbers = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(numbers), numbers, np.nan)
