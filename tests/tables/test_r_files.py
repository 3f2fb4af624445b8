"""R's files, put together here from the parts that "R Internals" describes."""

import struct

import numpy as np
import pandas as pd
import pytest
import rdata

from hiddenpop.errors import InputError
from hiddenpop.tables.read import read_table


def ints(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


NULL = ints(254)


def string(text):
    text = text if isinstance(text, bytes) else text.encode()
    return ints(9, len(text)) + text


def pairs(**items):
    return b"".join(ints(0x402, 1) + string(tag) + item for tag, item in items.items()) + NULL


def vector(kind, cells, **attributes):
    start = ints(kind | 0x200 * bool(attributes), len(cells))
    return start + b"".join(cells) + (pairs(**attributes) if attributes else b"")


def texts(*cells):
    return vector(16, [ints(9, -1) if cell is None else string(cell) for cell in cells])


def doubles(*cells, **attributes):
    """A letter stands for haven's tagged NA, and "" for R's own."""
    packed = [
        b"\x7f\xf0\x00" + (cell.encode() or b"\0") + ints(1954)
        if isinstance(cell, str)
        else struct.pack(">d", cell)
        for cell in cells
    ]
    return vector(14, packed, **attributes)


def frame(**columns):
    return vector(19, [*columns.values()], names=texts(*columns), **{"class": texts("data.frame")})


@pytest.fixture
def read(tmp_path):
    def read(content, declared="UTF-8", start=b"", **options):
        head = b"X\n" + ints(3, 0x40200, 0x30500, len(declared)) + declared.encode()
        (tmp_path / "s").write_bytes(start + head + content)
        return read_table(tmp_path / "s", **options)

    return read


SYMBOL = ints(1) + string("x")
OTHERS = {
    "raw": ints(24, 3) + b"abc",
    "function": ints(0x403, 253) + NULL + ints(6) + SYMBOL + NULL,
    "compiled": ints(21, 2) + vector(13, [ints(12)])
    + ints(2, 244, 0, 6) + NULL + ints(0) + SYMBOL + ints(0) + NULL + ints(243, 0),
    "environment": ints(4, 0, 250) + pairs(p=ints(5, 252) + SYMBOL) + NULL + NULL,
    "namespace": ints(249, 0, 1) + string("stats"),
    "long formula": (ints(6) + SYMBOL + ints(2)) * 3000 + SYMBOL + NULL * 3000,
    "table": vector(13, [ints(1)] * 4, dim=vector(13, [ints(2)] * 2)),
}  # fmt: skip


@pytest.mark.parametrize("other", OTHERS)
def test_what_is_saved_beside_the_data_or_in_an_unused_column_stops_nothing(read, other):
    data = frame(odd=vector(19, [OTHERS[other]] * 2), hiv=doubles(1, 0))
    table = read(pairs(other=OTHERS[other], survey=data), start=b"RDX3\n")
    assert (table.names, table.numbers("hiv").tolist()) == (["hiv"], [1, 0])


def test_a_tagged_na_keeps_its_label_to_itself(read):
    labels = doubles(1, "u", names=texts("Yes", "Unsure"))
    table = read(frame(n=doubles(1, 2, 3, 4), knows=doubles(1, "u", "", "r", labels=labels)))
    knows = table.column("knows")
    assert knows.among(["Unsure"])[knows.codes].tolist() == [False, True, False, False]
    np.testing.assert_array_equal(table.numbers("knows"), [1, np.nan, np.nan, np.nan])


@pytest.mark.parametrize("declared", [{"na_values": doubles(8, 9)}, {"na_range": doubles(7, 9)}])
def test_missing_values_from_spss_are_no_answer_and_no_blank(read, declared):
    table = read(frame(art=doubles(1, 8, 9, **declared)))
    column = table.column("art")
    assert column.unanswered[column.codes].tolist() == [False, True, True]
    np.testing.assert_array_equal(table.numbers("art"), [1, np.nan, np.nan])


def test_na_as_a_factors_level_is_blank(read):
    factor = vector(13, [ints(1), ints(2)], levels=texts("a", None), **{"class": texts("factor")})
    assert read(frame(n=doubles(1, 2), f=factor)).text("f").fillna("").tolist() == ["a", ""]


@pytest.mark.parametrize(
    ("word", "encoding", "declared"),
    [("Łódź", "cp1250", "CP1250"), ("Ségou", "cp1252", "CP1252"), ("Київ", "utf-8", "ASCII")],
)
def test_the_declared_encoding_is_honoured(read, word, encoding, declared):
    assert read(frame(town=texts(word.encode(encoding))), declared).text("town")[0] == word


def test_a_compact_sequence_is_written_out(read):
    form = ints(2, 1) + string("compact_intseq") + NULL
    assert read(frame(n=ints(238) + form + doubles(3, 7, 1) + NULL)).numbers("n").sum() == 24


def test_a_file_with_no_data_frame_is_not_called_damaged(read):
    with pytest.raises(InputError, match="holds no table"):
        read(OTHERS["function"])


@pytest.mark.parametrize("form", ["xdr", "ascii"])
@pytest.mark.parametrize("version", [2, 3])
def test_what_another_program_writes_is_read_back(tmp_path, form, version):
    rng = np.random.default_rng(1)
    words = rng.choice(["São Paulo", 'a "b" \\ c?', "Київ"], 50).tolist()
    data = pd.DataFrame({"x": rng.normal(size=50), "w": pd.Series(words, dtype=object)})
    data["f"] = pd.Categorical(rng.choice(["a", "b"], 50).tolist())
    rdata.write_rda(tmp_path / "s", {"d": data}, file_format=form, format_version=version)
    table = read_table(tmp_path / "s")
    np.testing.assert_allclose(table.numbers("x"), data["x"], rtol=1e-14)
    assert (table.text("w").tolist(), table.text("f").tolist()) == (words, data["f"].tolist())
