import bz2
import csv
import gzip
import io
import lzma
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.errors import InputError
from hiddenpop.tables import delimited, limits
from hiddenpop.tables.read import read_table

PLAIN = "id,town,size\n007,São Paulo,12.5\n008,Lima,1500\n009,Bogotá,\n"
NAMES = ["id", "town", "size"]
FRAME = pd.DataFrame(
    {
        "id": ["007", "008", "009"],
        "town": ["São Paulo", "Lima", "Bogotá"],
        "size": [12.5, 1500, np.nan],
    }
)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


@pytest.fixture(params=["short", "long"])
def either_length(request, monkeypatch):
    """Long files take another parser, which a small block size makes every file take."""
    if request.param == "long":
        monkeypatch.setattr(delimited, "LONG", 1)


def assert_is_plain(table):
    assert table.text("id").tolist() == FRAME["id"].tolist()
    assert table.text("town").tolist() == FRAME["town"].tolist()
    np.testing.assert_array_equal(table.numbers("size"), FRAME["size"])


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(at=(0, 0), **sheets):
    options = {"default_date_format": "dd/mm/yyyy"}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(at[0] + i, at[1], row)
    return buffer.getvalue()


CELLS = [NAMES, ["007", "São Paulo", 12.5], ["008", "Lima", 1500], ["009", "Bogotá"]]
SAVED = {
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "decomposed accents": PLAIN.replace("ã", "a\u0303"),
    "no last line end": PLAIN.strip(),
    "semicolons": PLAIN.replace(",", ";").replace("12.5", "12,5").replace("1500", "1.500"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": 'id  town size\n007 "São Paulo" 12.5\n 008 Lima   1500\n009 Bogotá NA \n',
    "row names": '"id" "town" "size"\n"1" "007" "São Paulo" 12.5\n"2" "008" "Lima" 1500\n'
    '"3" "009" "Bogotá" NA\n',
    "padded": PLAIN.replace(",", " , ").replace("Lima", '"Lima"').replace('" ,', '",'),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "title": "Survey, round 2\n\n" + PLAIN,
    "export details": "Exported,2026-01-01\nBy,the team\n" + PLAIN,
    "group row": "person,place,\n" + PLAIN,
    "trailing separators": PLAIN.replace("\n", ",\n") + ",,,\n  \n",
    "short row": PLAIN.replace("Bogotá,", "Bogotá"),
    "total and note": PLAIN + "Total,,1512.5\n\nSource: the field team\n",
    "header again": PLAIN.replace("008", "id,town,size\n008"),
    "header spelling": PLAIN.replace("id,town,size", " ID ,Town,SIZE "),
    "kobo groups": PLAIN.replace("id,town,size", "a/id,b/c/town,b/size"),
    "odk groups": PLAIN.replace("id,town,size", "id,part-town,part-size"),
    "qualtrics": PLAIN.replace(
        "size\n",
        'size\nYou,"Where\ndo you live?",How many?\n' + '"{""ImportId"":""Q""}",' * 2 + "\n",
    ),
    "gzip": gzip.compress(PLAIN.encode()),
    "bzip2": bz2.compress(PLAIN.encode()),
    "xz": lzma.compress(PLAIN.encode()),
    "zip": zipped(**{"d/t.csv": PLAIN, "__MACOSX/d/._t.csv": "\0", "note.pdf": "%PDF-1.4"}),
    "workbook": workbook(Data=CELLS),
    "workbook after notes": workbook((2, 1), Notes=[["About", "this", "file", "."]], Data=CELLS),
    "zipped workbook": zipped(book=workbook(Data=CELLS)),
    "parquet": FRAME.to_parquet(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way, either_length):
    assert_is_plain(read(SAVED[way], columns=NAMES))


@pytest.mark.parametrize("way", sorted(set(SAVED) - {"workbook after notes"}))
def test_the_header_is_found_without_being_told_its_names(read, way):
    assert_is_plain(read(SAVED[way]))


@pytest.mark.parametrize("writer", ["write_sav", "write_dta", "write_xport", "rds", "rdata"])
def test_statistical_files_are_read_whole_or_zipped_and_refused_when_cut_off(
    read, tmp_path, writer
):
    path, frame = tmp_path / "file", FRAME.astype({"id": object, "town": object})
    if writer == "rds":
        rdata.write_rds(path, frame)
    elif writer == "rdata":
        rdata.write_rda(path, {"note": "simulated", "survey": frame})
    else:
        getattr(pyreadstat, writer)(frame, path)
    content = path.read_bytes()
    assert_is_plain(read(content, columns=NAMES))
    assert_is_plain(read(zipped(inner=content), columns=NAMES))
    with pytest.raises(InputError, match="cut off"):
        read(content[: -30 if writer != "write_dta" else len(content) // 2], columns=NAMES)


@pytest.mark.parametrize(
    ("text", "encoding"), [("Одесса и Львов", "cp1251"), ("Não sei", "cp1252"), ("Երևան", "utf-8")]
)
def test_an_accent_far_down_a_long_file_sets_the_encoding(read, text, encoding, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 4096)
    content = "id,town\n" + "1,Lima\n" * 3000 + f"2,{text}\n" * 20
    assert read(content.encode(encoding)).text("town").iloc[-1] == text


@given(
    st.lists(st.lists(st.text('ab1,;" \n|\t', max_size=6), min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
            [["n", "x", "y"], *([i, *row] for i, row in enumerate(rows))]
        )
    table = read_table(path, columns=["x", "y"])
    assert table.text("y").fillna("").tolist() == [" ".join(row[1].split()) for row in rows]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read, either_length):
    text = 'Title,\n\nid,note\n1,"two\nlines"\n\n2,x\n'
    assert read(text, columns=["id", "note"]).rows.tolist() == [4, 6]
    assert read(workbook((2, 1), Data=CELLS)).rows.tolist() == [4, 5, 6]


def test_only_the_columns_asked_for_are_kept_but_all_are_named(read):
    table = read(PLAIN, columns=["town"], optional=["size", "year"])
    assert (table.names, table.unread, table.header.names) == (["town", "size"], ["id"], NAMES)
    assert [table.has(name) for name in ["SIZE", "year", "id"]] == [True, False, False]


def test_a_header_alone_is_an_empty_table(read):
    table = read("expert,median\n", columns=["expert", "median"])
    assert len(table) == len(table.text("expert")) == len(table.numbers("median")) == 0


def test_na_and_none_are_names_but_not_numbers(read):
    table = read("area,adults\nNA,NA\nNone,.\n,3\n")
    assert table.text("area").fillna("blank").tolist() == ["NA", "None", "blank"]
    np.testing.assert_array_equal(table.numbers("adults"), [np.nan, np.nan, 3])


def test_a_name_does_not_find_a_longer_one_that_ends_in_it(read):
    assert not read("SER,recruiter.id,q11\n1,2,3\n").has("id")
    assert not read("SER,recruiter.id,q11\n1,2,3\n").has("q1_1")


def test_a_row_of_question_texts_is_set_aside_but_a_mistyped_row_is_not(read):
    rows = "".join(f"{i},{i}0,{i}5,North\n" for i in range(1, 7))
    assert len(read("a,b,c,area\nNumber,Your age,Your network,Where\n" + rows)) == 6
    assert len(read("a,b,c,area\nabout 1,about 10,about 15,North\n" + rows)) == 7


def test_workbook_cells_are_written_as_a_person_sees_them(read):
    table = read(workbook(Data=[["a", "b", "c"], [14250004.0, date(2026, 3, 1), True]]))
    assert [table.text(name)[0] for name in "abc"] == ["14250004", "2026-03-01", "TRUE"]


def test_one_of_several_fitting_worksheets_must_be_named(read):
    book = workbook(North=CELLS[:2], South=CELLS)
    assert_is_plain(read(book, columns=NAMES, sheet="south"))
    with pytest.raises(InputError, match="equally well: North, South"):
        read(book, columns=NAMES)
    with pytest.raises(InputError, match="Did you mean 'South'"):
        read(book, sheet="Suth")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (PLAIN[:-5], "cut off: it stops in row 4"),
        (PLAIN + '010,"Quit', "Row 5 has a quotation mark"),
        (PLAIN.replace("12.5", '"12.5'), "Row 2 has a quotation mark"),
        (PLAIN.replace("12.5", "12,5"), "Row 2 has 4 cells"),
        ("id town size\n1 Lima 3\n2 4\n3 Lima 5\n", "Row 3 has 2 cells"),
        (SAVED["gzip"][:-12], "cut off"),
        (SAVED["workbook"][:-200], "cut off"),
        (SAVED["parquet"][:-20], "cut off"),
        ("RDS\n3 1 0 a\n1 5 0 11 1\n2 5 11 0 1\n", "announces 3 respondents, but there are 2"),
        ("%PDF-1.7", "a PDF"),
        ("<!DOCTYPE html><title>Sign in</title>", "a web page"),
        (zipped(**{"word/document.xml": ""}), "a Word document"),
        (np.random.default_rng(1).bytes(3000), "no format"),
        (PLAIN.replace("town", "towm"), "no column 'town'. Did you mean 'towm'"),
        ("id,a/town,b/town,size\n1,2,3,4\n", "More than one column fits 'town'"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_broken_file_gets_a_message_that_names_the_cause(read, content, cause, either_length):
    with pytest.raises(InputError, match=cause):
        read(content, columns=NAMES)


def test_a_wrongly_named_file_gets_the_nearest_name_and_no_path(tmp_path):
    (tmp_path / "survey.xlsx").touch()
    with pytest.raises(InputError, match=r"^There is no such file. Did you mean 'survey.xlsx'\?$"):
        read_table(tmp_path / "survey.csv")


@pytest.mark.parametrize("way", ["windows", "workbook", "parquet"])
def test_too_many_rows_are_refused(read, way, monkeypatch, either_length):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        read(SAVED[way])


@pytest.mark.parametrize("file", ["usermiss.sav", "labelled_tibble.rds", "tagged.dta"])
def test_declared_missing_values_and_labels_are_honoured(reference, file):
    table = read_table(reference / "data/exports" / file, columns=["deg", "hiv"])
    np.testing.assert_array_equal(table.numbers("deg"), [5, 0, np.nan, np.nan])
    assert table.text("hiv").tolist()[:2] == ["Pos", "Neg"]
    assert table.numbers("hiv").tolist()[:3] == [1, 2, 88]


@pytest.mark.parametrize("file", ["zero5.xpt", "zero8.xpt"])
def test_a_zero_in_sas_transport_is_exactly_zero(reference, file):
    assert read_table(reference / "data/exports" / file).numbers("deg")[1] == 0


def test_real_exports_are_read(reference):
    folder = reference / "data/exports"
    redcap = read_table(folder / "repeating-instruments.csv", columns=["age", "bp_systolic"])
    assert redcap.numbers("age").tolist() == [8.9, 9.6]
    assert redcap.numbers("bp_systolic").tolist() == [110, 114]
    assert redcap.remarks["repeats_differ"].tolist() == [4, 5]
    kobo = read_table(folder / "kobocruncher_data.xlsx", columns=["country"])
    assert kobo.text("country").tolist()[:2] == ["VEN", "HND"]
    assert read_table(folder / "ids.xlsx").text("code").tolist() == ["1E23", "NA", "2E10"]


def test_sas_transport_cut_between_its_records_of_80_bytes_is_refused(read, tmp_path):
    pyreadstat.write_xport(pd.DataFrame(np.ones((40, 3)), columns=NAMES), tmp_path / "file")
    with pytest.raises(InputError, match="cut off"):
        read((tmp_path / "file").read_bytes()[:-80])


def test_repeats_are_folded_in_redcaps_labelled_export_whatever_the_order_of_rows(read):
    rows = "2,Visit,2,,9\n1,,,30,\n2,Visit,1,,7\n2,,,40,\n"
    table = read("Record ID,Repeat Instrument,Repeat Instance,Age,Load\n" + rows)
    assert table.numbers("age").tolist() == [30, 40]
    np.testing.assert_array_equal(table.numbers("load"), [np.nan, 7])


def test_a_workbooks_true_numbers_and_those_typed_as_text_are_told_apart(read):
    table = read(workbook(Data=[["a", "b"], [1.234, 1.234], ["2,5", 24.5], ["1.500", 3]]))
    assert table.numbers("a").tolist() == [1.234, 2.5, 1500]
    assert table.numbers("b").tolist() == [1.234, 24.5, 3]
    assert read(pd.DataFrame({"a": [1.234]}).to_parquet()).numbers("a") == 1.234


def test_a_formula_that_failed_is_not_taken_for_a_blank(read):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "size")
        sheet.write_formula("A2", "=1/0", None, "#DIV/0!")
    with pytest.raises(InputError, match=r"'#DIV/0!' \(row 2\)"):
        read(buffer.getvalue()).numbers("size")


def test_words_may_be_run_together_but_not_numbers(read):
    table = read("Network Size,q1_1\n5,1\n")
    assert (table.has("NetworkSize"), table.has("q11")) == (True, False)
