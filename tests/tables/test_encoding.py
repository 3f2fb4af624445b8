import pytest

from hiddenpop.tables.read import read_table

UTF_8 = ["≥25", "18–24", "Don’t know", "€", "°", "Да", "نعم", "女", "Գյումրի"]
OTHERS = [("São Paulo", "cp1252"), ("Négatif", "cp1252"), ("Женщина", "cp1251"), ("نعم", "cp1256")]


@pytest.mark.parametrize("rows", [2, 400])
@pytest.mark.parametrize(("word", "encoding"), [*((word, "utf-8") for word in UTF_8), *OTHERS])
def test_one_word_that_is_not_ascii_is_read_as_written(tmp_path, word, encoding, rows):
    lines = (f"{row},{row % 17},{word if row % 2 else 'other'}\n" for row in range(rows))
    (tmp_path / "a.csv").write_bytes(("id,net,group\n" + "".join(lines)).encode(encoding))
    assert set(read_table(tmp_path / "a.csv").text("group")) == {word, "other"}
