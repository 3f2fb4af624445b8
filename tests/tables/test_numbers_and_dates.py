from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.errors import InputError
from hiddenpop.tables.dates import read_dates
from hiddenpop.tables.read import read_table


@pytest.fixture(scope="module")
def column(tmp_path_factory):
    path = tmp_path_factory.mktemp("cells") / "table.csv"

    def column(cells, separator=";", beside="1"):
        lines = [f'{beside}{separator}"{cell}"\n' for cell in cells]
        path.write_text(f"n{separator}x\n" + "".join(lines), encoding="utf-8")
        return read_table(path)

    return column


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "1,500", "1.250"], [1234.5, 1500, 1.25]),
        (["1.234,5", "1,500", "1.250"], [1234.5, 1.5, 1250]),
        (["1\xa0234,5", "12'000", "1,50,000"], [1234.5, 12000, 150000]),
        (["0.125", "1.250"], [0.125, 1.25]),
        (["1.500.000", "2.500"], [1500000, 2500]),
        (["1e3", "2,5E-1", "+.5", "−3", "１２", "٣٤"], [1000, 0.25, 0.5, -3, 12, 34]),
    ],
)
def test_numbers_are_read_as_their_column_writes_them(column, cells, numbers):
    assert column(cells).numbers("x").tolist() == numbers


def test_an_ambiguous_number_is_settled_by_the_file_or_refused(column):
    assert column(["1.500"], beside="2,5").numbers("x") == 1500
    assert column(["1.500"], ",").numbers("x") == 1.5
    assert column(["1,500"], ",").numbers("x") == 1500
    with pytest.raises(InputError, match=r"'1.500' \(row 2\).*thousands separator"):
        column(["1.500", "800"]).numbers("x")
    with pytest.raises(InputError, match="thousands separator"):
        column(["1.500"], ",", beside='"1,2"').numbers("x")


@pytest.mark.parametrize("cell", ["about 5", "#DIV/0!", "inf", "1e999", "5%", "10-20", "1,2,3"])
def test_what_is_not_a_number_is_quoted_with_its_row(column, cell):
    with pytest.raises(InputError) as error:
        column(["1", cell]).numbers("x")
    assert f"'{cell}' (row 3)" in str(error.value)


# The two whole numbers below this range are Survey Solutions' code for no answer, and it rounded.
@given(
    st.lists(st.floats(-999_999_998, 1e9), min_size=1, max_size=5),
    st.sampled_from([".,", ",.", ", "]),
)
def test_formatted_numbers_are_read_back(column, numbers, marks):
    cells = [f"{number:,.2f}".translate(str.maketrans(".,", marks)) for number in numbers]
    assert column(cells).numbers("x").tolist() == [round(number, 2) for number in numbers]


DATES = [date(2026, 3, 1), date(2026, 3, 14), date(2026, 4, 2), date(2026, 2, 27)]
SERIALS = [46082, 46095, 46114, 46080]


@pytest.mark.parametrize(
    "spelling",
    [
        *[
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%Y%m%d",
            "%d%m%Y",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%d/%m/%y",
        ],
        *["%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%A %d %B %Y", "%d%b%Y:00:00:00"],
        *["%Y-%m-%dT00:00:00.000+03:00", "%m/%d/%Y 12:00 AM", "%a %b %d 00:00:00 UTC %Y"],
    ],
)
def test_dates_are_read_in_the_usual_spellings(column, spelling):
    assert read_dates(column(day.strftime(spelling) for day in DATES), "x").tolist() == SERIALS


def test_spellings_may_be_mixed_and_in_other_languages(column):
    cells = ["46082", "14/03/2026", "2 de abril de 2026", "27 février 2026", "1 марта 2026 г."]
    assert read_dates(column(cells), "x").tolist() == [*SERIALS, 46082]


def test_the_time_of_day_counts(column):
    cells = ["46082,75", "2026-03-01 18:00", "3/1/2026 6:00:00 PM"]
    assert read_dates(column(cells), "x", "MM/DD/YYYY").tolist() == [46082.75] * 3


def test_dates_that_do_not_tell_day_from_month_need_a_format(column):
    table = column(["01/03/2026", "02/04/2026"])
    with pytest.raises(InputError, match=r"'01/03/2026' \(row 2\).*date_format"):
        read_dates(table, "x")
    assert read_dates(table, "x", "%d/%m/%Y").tolist() == [46082, 46114]
    assert (
        read_dates(table, "x", "mm/dd/yyyy")[0]
        == (datetime(2026, 1, 3) - datetime(1899, 12, 30)).days
    )


def test_short_years_that_allow_both_orders_are_not_taken_year_first(column):
    with pytest.raises(InputError, match="date_format"):
        read_dates(column(["01/03/26", "02/03/26"]), "x")


def test_a_column_with_dates_in_both_orders_is_refused(column):
    with pytest.raises(InputError, match="date_format"):
        read_dates(column(["13/03/2026", "14/03/2026", "03/15/2026", "01/04/2026"]), "x")


def test_a_day_that_is_not_in_the_calendar_is_missing_and_a_word_is_an_error(column):
    assert np.isnan(read_dates(column(["14/03/2026", "31/02/2026"]), "x")).tolist() == [False, True]
    with pytest.raises(InputError, match=r"'soon' \(row 3\)"):
        read_dates(column(["14/03/2026", "soon"]), "x")


def test_dates_that_a_spreadsheet_swapped_up_to_the_twelfth_are_refused(column):
    with pytest.raises(InputError, match="swapped day and month"):
        read_dates(column(["2026-01-03", "2026-11-03", "14/03/2026", "20/03/2026"]), "x")
