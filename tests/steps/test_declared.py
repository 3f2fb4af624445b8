import pandas as pd

from hiddenpop.disclosure.tables import ResultTable, number, text, truth, whole
from hiddenpop.steps import parts
from hiddenpop.steps.declared import TABLES
from hiddenpop.steps.report.reference import tables_page


def test_every_table_is_declared_once_and_every_column_has_a_meaning():
    assert len(TABLES) == sum(len(module.TABLES) for module in parts("tables"))
    for name, table in TABLES.items():
        assert table.meaning, name
        assert all(column.meaning for column in table.columns.values()), name


def test_the_reference_page_is_up_to_date(checkout):
    """After a change, run `make generated`."""
    assert (checkout / "docs/tables.md").read_text(encoding="utf-8") == tables_page()


def test_a_stored_table_has_its_declared_columns_and_types():
    columns = {
        "name": text(""),
        "n": whole(""),
        "seeds": whole(""),
        "ok": truth(""),
        "se": number(""),
    }
    given = pd.DataFrame({"seeds": [1.0, None], "n": [3.0, 4.0], "ok": [True, False], "extra": 1})
    stored = ResultTable(meaning="", columns=columns).conform(given)
    assert stored.dtypes.astype(str).to_dict() == {
        "name": "str",
        "n": "int64",
        "seeds": "Int64",
        "ok": "bool",
        "se": "float64",
    }
