import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.errors import InputError
from hiddenpop.ingest.captures import read_lists
from hiddenpop.notes.ingest import IngestNote

PEOPLE = pd.DataFrame([[1, 0]] * 5 + [[0, 1]] * 4 + [[1, 1]] * 3, columns=["clinic", "outreach"])
PATTERNS = {(True, False): 5, (False, True): 4, (True, True): 3}
NAMES = [f"Person {letter}" for letter in "ABCDEFGHIJKL"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    root = tmp_path_factory.mktemp("lists")

    def read(content, **options):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (root / "lists.csv").write_text(text, encoding="utf-8")
        return read_lists(root, "lists.csv", **options)

    return read


def patterns(found):
    pairs = zip(map(tuple, found.histories.to_numpy()), found.counts, strict=True)
    return {pattern: people for pattern, people in pairs if any(pattern)}


@given(
    marks=st.sampled_from(
        [("1", "0"), ("Yes", "NO"), ("TRUE", "false"), ("x", ""), ("X ", ""), ("1.0", "NA")]
    ),
    order=st.permutations(range(len(PEOPLE))),
)
def test_every_way_of_marking_a_list_gives_the_same_patterns(read, marks, order):
    typed = PEOPLE.map(lambda on: marks[1 - on]).iloc[order]
    assert patterns(read(typed)) == PATTERNS


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", range(101, 113)),
        ("", range(12)),
        ("Unnamed: 0", range(12)),
        ("No.", range(1, 13)),
        ("who", NAMES),
        ("First name", ["Ana", "Ben"] * 6),
        ("female", [0, 1] * 6),
        ("age", [20, 30] * 6),
        ("remarks", ["x", ""] * 6),
    ],
)
def test_columns_about_people_are_no_lists_and_are_not_kept(read, name, values):
    found = read(pd.concat([pd.DataFrame({name: values}), PEOPLE], axis=1))
    assert list(found.histories) == ["clinic", "outreach"]
    assert patterns(found) == PATTERNS
    assert not found.doubts


def test_patterns_add_up_and_the_row_of_the_unseen_may_hold_anything(read):
    text = "clinic,outreach,Freq\n1,0,2\n1,0,3\n0,1,4\n1,1,3\n0,0,?\n"
    assert patterns(read(text, count="freq")) == PATTERNS


def test_a_count_with_a_point_for_thousands_is_not_one_person(read):
    assert patterns(read("a,b,n\n1,0,1.000\n0,1,4\n", count="n"))[True, False] == 1000


def test_named_lists_leave_other_columns_alone(read):
    file = PEOPLE.assign(hiv=np.arange(12) % 2, town="North")
    assert patterns(read(file, lists="Clinic; outreach")) == PATTERNS


def test_a_person_in_two_rows_raises_a_doubt(read):
    assert read(PEOPLE.assign(client_id=[*range(20, 31), 20])).doubts == (
        IngestNote.REPEATED_IDS(),
    )


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        ("a,b,freq\n1,0,50\n0,1,40\n1,1,9\n", {}, "'freq' seems to say how many"),
        ("a,b,seen\n1,0,50\n0,1,40\n1,1,9\n", {"lists": "a,b"}, "under `count`"),
        ("a,b,count\n1,0,50\n1,0,7\n0,1,40\n1,1,9\n", {}, "under `count`"),
        ("a,b\n1,0\n0,1\n1,2\n1,1\n", {}, "'2' (row 4)"),
        ("a,b\n1,0\n0,1\n1,\n", {}, "'b' is blank in row 4"),
        ("a,b,c\n1,0,2\n0,1,2\n1,1,2\n1,0,1\n1,0,2\n", {}, "Column 'c' should hold 1 and 0"),
        ("a,b,n\n1,0,5\n0,1,-4\n", {"count": "n"}, "not a number of people in row 3"),
        ("a,b,n\n1,0,5\n0,1,\n", {"count": "n"}, "not a number of people in row 3"),
        ("clinic,b\n1,0\n", {"lists": "clinik, b"}, "Did you mean 'clinic'?"),
        ("a,b\n1,0\n", {"lists": "a, A"}, "only once"),
        ("id,a\nA1,1\nB2,1\n", {}, "at least two lists"),
        ("a,b\n", {}, "no rows"),
        ("Ana,1,0\nBen,0,1\n", {}, "row of column names"),
        ("a,b,n\n,0,50\n0,1,40\n1,1,9\n", {"count": "n"}, "'a' is blank in row 2"),
    ],
)
def test_mistakes_name_the_file_and_the_mend(read, text, options, said):
    with pytest.raises(InputError, match=r"^lists\.csv: ") as error:
        read(text, **options)
    assert said in str(error.value)


def test_no_message_repeats_a_column_of_words(read):
    with pytest.raises(InputError, match="'contact'") as error:
        read(PEOPLE.assign(contact=["Ana", "Ben"] * 6))
    assert "Ana" not in str(error.value)
