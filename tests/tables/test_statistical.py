"""SPSS, Stata, SAS and other typed files with awkward contents. All are simulated."""

import io
import struct
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter

from hiddenpop.errors import InputError
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.study.base import validate
from hiddenpop.study.layouts import Layout
from hiddenpop.study.surveys import SurveyFile
from hiddenpop.tables.dates import read_dates
from hiddenpop.tables.read import read_table

WRITERS = {
    "sav": pyreadstat.write_sav,
    "dta 12": lambda *given, **options: pyreadstat.write_dta(*given, version=12, **options),
    "dta 13": lambda *given, **options: pyreadstat.write_dta(*given, version=13, **options),
    "dta 14": lambda *given, **options: pyreadstat.write_dta(*given, version=14, **options),
    "xpt": pyreadstat.write_xport,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "s"


def write_with_bytes(path, writer, words, **options):
    """A file whose column `town` holds `words`, which are bytes."""
    marks = [letter * len(word) for letter, word in zip("QJ", words, strict=True)]
    WRITERS[writer](pd.DataFrame({"hiv": [1.0, 0.0], "town": marks}), path, **options)
    content = path.read_bytes()
    for mark, word in zip(marks, words, strict=True):
        content = content.replace(mark.encode(), word)
    path.write_bytes(content)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_stray_byte_in_an_unused_column_or_label_stops_nothing(path, writer):
    stray = [b"Can\x92t \x81\x9d say", b"\xe2\x80\x9cother\xe2\x80\x9d"]
    write_with_bytes(path, writer, stray, column_labels={"town": "Q" * len(stray[0])})
    assert read_table(path, columns=["hiv"]).numbers("hiv").tolist() == [1, 0]


@pytest.mark.parametrize("writer", ["dta 12", "dta 13", "xpt"])
@pytest.mark.parametrize(
    ("words", "encoding"),
    [(["Чоловік", "Жінка"], "cp1251"), (["Ségou", "Déjà"], "cp1252"), (["Київ", "Déjà"], "utf-8")],
)
def test_text_in_a_file_that_declares_no_encoding_is_read_as_written(path, writer, words, encoding):
    write_with_bytes(path, writer, [word.encode(encoding) for word in words])
    table = read_table(path)
    assert table.text("town").tolist() == words
    assert ("encoding_guessed" in table.remarks) == (encoding != "utf-8")


@pytest.mark.parametrize("by_name", [True, False])
def test_the_encoding_that_spss_declares_is_honoured(path, by_name):
    words = ["Łódź", "Gdańsk"]
    write_with_bytes(path, "sav", [word.encode("cp1250") for word in words])
    name = struct.pack("<4i", 7, 20, 1, 12) + b"windows-1250" if by_name else b""
    content = path.read_bytes().replace(struct.pack("<4i", 7, 20, 1, 5) + b"UTF-8", name)
    path.write_bytes(content.replace(struct.pack("<i", 65001), struct.pack("<i", 1250)))
    table = read_table(path)
    assert (table.text("town").tolist(), table.guessed) == (words, False)


@pytest.mark.parametrize("writer", [*WRITERS, "csv"])
def test_the_sheets_encoding_overrides_any_other(path, writer):
    words = ["Łódź", "Gdańsk"]
    if writer == "csv":
        path.write_bytes("hiv,town\n1,Łódź\n0,Gdańsk\n".encode("cp1250"))
    else:
        write_with_bytes(path, writer, [word.encode("cp1250") for word in words])

    def survey(encoding):
        source = SurveyFile(file="s", encoding=encoding)
        return ingest_survey(path.parent, source, Layout(by=["town"]))

    assert set(survey("Windows-1250").respondents["group:town"]) == set(words)
    assert "garbled" in survey("utf-8").findings["kind"].tolist()


@pytest.mark.parametrize("name", ["ANSI-ish", "hex", "idna", "unicode_escape"])
def test_a_name_that_is_no_encoding_is_refused_with_examples(name):
    with pytest.raises(InputError, match=f"no encoding '{name}'.*windows-1252"):
        validate(SurveyFile, {"file": "s", "encoding": name})


def test_statas_long_strings_are_read_and_stop_nothing_if_unused(path):
    frame = pd.DataFrame({"hiv": [1, 0], "story": ["Déjà", "QQ"]})
    frame.to_stata(path, version=118, convert_strl=["story"], write_index=False)
    assert read_table(path).text("story")[0] == "Déjà"
    path.write_bytes(path.read_bytes().replace(b"QQ", b"\xb3\xc6"))
    assert read_table(path).names == ["hiv"]
    with pytest.raises(InputError, match="only in UTF-8: story"):
        read_table(path, columns=["story"])


@pytest.mark.parametrize(
    ("write", "cells", "declared"),
    [
        (pyreadstat.write_sav, [1, 1, None, 9, 9], {"missing_ranges": {"art": [9]}}),
        (
            pyreadstat.write_sav,
            [1, 1, None, 8, 9],
            {"missing_ranges": {"art": [{"lo": 7, "hi": 9}]}},
        ),
        (pyreadstat.write_sav, ["1", "1", "", "R", "R"], {"missing_ranges": {"art": ["R"]}}),
        (pyreadstat.write_dta, [1, 1, None, "r", "r"], {"missing_user_values": {"art": ["r"]}}),
    ],
)
def test_a_declared_refusal_is_no_answer_where_a_blank_is_a_no(path, write, cells, declared):
    write(pd.DataFrame({"row": range(5), "art": cells}), path, **declared)
    art = {"column": "art", "positive": [1], "negative": [""]}
    layout = Layout(id="row", indicators={"art": art})
    answers = ingest_survey(path.parent, SurveyFile(file="s"), layout).respondents["indicator:art"]
    assert (answers.sum(), (~answers).sum(), answers.isna().sum()) == (2, 1, 2)
    assert read_table(path).text("art").notna().sum() == 2


def test_statas_lettered_missing_values_count_only_where_the_study_names_them(path):
    pyreadstat.write_dta(
        pd.DataFrame({"knows": pd.Series([1, 2, "a", "b", np.nan], dtype=object), "n": range(5)})[
            ["n", "knows"]
        ],
        path,
        missing_user_values={"knows": ["a", "b"]},
        variable_value_labels={"knows": {1: "Yes", 2: "No", "a": "Unsure", "b": "Refused"}},
    )
    knows = {"column": "knows", "positive": ["Yes"], "negative": ["No", "Unsure"]}
    layout = Layout(indicators={"knows": knows, "kinds": {"column": "knows"}})
    people = ingest_survey(path.parent, SurveyFile(file="s"), layout).respondents
    assert (people["indicator:knows"].sum(), people["indicator:knows"].count()) == (1, 3)
    assert list(people["indicator:kinds"].cat.categories) == ["Yes", "No"]


@pytest.mark.parametrize(
    ("writer", "shown_as", "first_of_march_2026", "far"),
    [
        ("dta 14", "%td", 24166, 99999999),
        ("dta 14", "%tdDD/NN/CCYY", 24166, -999999999),
        ("dta 14", "%tc", 24166 * 86400e3, 1e20),
        ("sav", "EDATE10", 161941 * 86400, 1e14),
        ("xpt", "DATE9.", 24166, 99999999),
        ("parquet", "", 20513, 99999999),
    ],
)
def test_a_date_beyond_the_calendar_is_impossible_and_stops_nothing(
    path, writer, shown_as, first_of_march_2026, far
):
    days = [first_of_march_2026, far]
    if writer == "parquet":
        pq.write_table(pa.table({"day": pa.array(days, pa.date32())}), path)
    else:
        frame = pd.DataFrame({"day": days}, dtype=float)
        WRITERS[writer](frame, path, variable_format={"day": shown_as})
    # Excel's number for that day.
    np.testing.assert_array_equal(read_dates(read_table(path), "day"), [46082, np.nan])


def test_spss_portable_is_read_and_refused_when_cut_off(path):
    pyreadstat.write_por(pd.DataFrame({"hiv": np.arange(200.0) % 2}), path)
    assert read_table(path, columns=["hiv"]).numbers("hiv").sum() == 100
    path.write_bytes(path.read_bytes()[:-164])
    with pytest.raises(InputError, match="cut off"):
        read_table(path)


def test_a_workbook_whose_parts_lie_elsewhere_is_read(path):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["hiv", 1, 0])
    with zipfile.ZipFile(buffer) as usual, zipfile.ZipFile(path, "w") as moved:
        for name in usual.namelist():
            moved.writestr(name.removeprefix("xl/"), usual.read(name).replace(b"xl/", b""))
    assert read_table(path).numbers("hiv").tolist() == [1, 0]


@pytest.mark.parametrize(
    ("at", "value", "cause"), [(8, 1, "locked with a password"), (10, 9, "could not be read")]
)
def test_a_sound_archive_that_is_locked_or_packed_otherwise_is_not_called_damaged(
    path, at, value, cause
):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("s.csv", "hiv\n1\n")
    content = bytearray(path.read_bytes())
    content[content.index(b"PK\x01\x02") + at] = value
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause) as raised:
        read_table(path)
    assert "damaged" not in str(raised.value)
