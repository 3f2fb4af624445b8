"""Each form tool's conventions, on simulated exports."""

import numpy as np
import pytest

from hiddenpop.errors import InputError
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.study.layouts import Layout
from hiddenpop.study.surveys import SurveyFile
from hiddenpop.tables import delimited
from hiddenpop.tables.read import read_table


@pytest.fixture(params=["short", "long"])
def saved(tmp_path, request, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr(delimited, "LONG", 1)

    def saved(*lines):
        (tmp_path / "s.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / "s.csv"

    return saved


def ingested(path, indicator, **source):
    layout = Layout(indicators={"x": indicator})
    survey = ingest_survey(path.parent, SurveyFile(file=path.name, **source), layout)
    counts = dict(zip(survey.findings["kind"], survey.findings["count"], strict=True))
    return survey.respondents["indicator:x"], counts


@pytest.mark.parametrize(
    "code",
    [
        "-999999999",
        "−999999999",
        "-1E+09",
        "##N/A##",
        ".",
        ".a",
        ".z",
        "MISSING",
        "REFUSED",
        "***",
        "UNK",
        "NASK",
    ],
)
def test_a_tools_code_for_no_answer_is_neither_a_number_nor_a_category(saved, code):
    path = saved("n,age", "1,20", f"2,{code}", "3,30")
    assert ingested(path, {"column": "age", "mean": True})[0].mean() == 25
    assert list(ingested(path, {"column": "age"})[0].cat.categories) == ["20", "30"]


def test_such_a_code_is_an_answer_among_words_or_where_the_study_names_it(saved):
    words = ingested(saved("n,test", "1,TAKEN", "2,REFUSED"), {"column": "test"})[0]
    assert set(words) == {"TAKEN", "REFUSED"}
    path = saved("n,test", "1,1", "2,REFUSED", "3,0", "4,.a")
    named, _ = ingested(path, {"column": "test", "positive": [1], "negative": [0, "REFUSED"]})
    assert (named.sum(), named.count()) == (1, 3)


@pytest.mark.parametrize(
    ("columns", "good", "doubtful", "rejected"),
    [
        ("KEY,ReviewState", "", "hasIssues", "rejected"),
        ("_uuid,_validation_status", "Approved", "On Hold", "Not Approved"),
        (
            "_id,_validation_status",
            "",
            "validation_status_on_hold",
            "validation_status_not_approved",
        ),
        ("KEY,review_status", "APPROVED", "PENDING", "REJECTED"),
        ("interview__key,interview__status", "130", "60", "65"),
        ("interview__key,interview__status", "100", "95", "125"),
        ("GlobalRecordId,RECSTATUS", "1", None, "0"),
        ("KEY,Status", "", None, "missing encrypted form data"),
    ],
)
def test_rejected_records_are_left_out_with_a_finding(saved, columns, good, doubtful, rejected):
    rows = [f"1,a,{good}", f"0,b,{doubtful or good}", f"1,c,{rejected}", f"1,d,{rejected}"]
    answers, findings = ingested(saved(f"hiv,{columns}", *rows), {"column": "hiv", "positive": [1]})
    assert (answers.sum(), len(answers)) == (1, 2)
    assert (findings["rejected"], findings.get("in_doubt")) == (2, doubtful and 1)


def test_where_on_the_status_decides_in_place_of_the_tool(saved):
    path = saved("hiv,ReviewState", "1,approved", "1,rejected", "0,hasIssues")
    hiv = {"column": "hiv", "positive": [1]}
    assert ingested(path, hiv, where="ReviewState=approved|rejected")[0].sum() == 2


def test_a_studys_own_status_columns_leave_nobody_out(saved):
    path = saved("hiv,recstatus,interview_status,status", "1,0,65,rejected", "0,1,1,ok")
    assert len(read_table(path, columns=["hiv"])) == 2


def test_submissions_that_are_still_encrypted_are_refused(saved):
    with pytest.raises(InputError, match="row 3 are still encrypted"):
        read_table(saved("hiv,KEY,Status", "1,a,", ",b,not decrypted"), columns=["hiv"])


def test_a_row_of_hxl_tags_is_no_respondent(saved):
    table = read_table(saved("sex,age,_id", "#person+sex,#person +age,", "m,20,1"), columns=["sex"])
    assert table.text("sex").tolist() == ["m"]
    assert len(read_table(saved("sex,age", "#N/A,#N/A", "m,20"))) == 2


@pytest.mark.parametrize("mark", "/.")
def test_a_tick_box_is_not_taken_for_a_question_in_a_group(saved, mark):
    header = "lab/result,g/topics,g/topics/hiv,_uuid".replace("/", mark)
    path = saved(header, "1,tb,0,a", "0,hiv tb,1,b", "0,,0,c")
    with pytest.raises(InputError, match=r"no column 'hiv'.*tick box of the question"):
        read_table(path, columns=["hiv"])
    table = read_table(path, columns=["result", "topics/hiv"])
    np.testing.assert_array_equal(table.numbers("topics/hiv"), [0, 1, np.nan])


RAW = "record_id,age,got___1,got___2,tested,care_complete"
LABELLED = "Record ID,Age,Got (choice=Condoms),Got (choice=Lube),Tested,Complete?"


@pytest.mark.parametrize(
    ("header", "no", "yes", "incomplete", "complete"),
    [(RAW, 0, 1, 0, 2), (LABELLED, "Unchecked", "Checked", "Incomplete", "Complete")],
)
def test_redcaps_boxes_on_a_form_never_filled_in_are_no_answer(
    saved, header, no, yes, incomplete, complete
):
    path = saved(
        header,
        f"1,20,{yes},{no},1,{complete}",
        f"2,20,{no},{no},,{complete}",
        f"3,20,{no},{yes},,{incomplete}",
        f"4,20,{no},{no},1,{incomplete}",
        f"5,20,{no},{no},,{incomplete}",
    )
    box = {"column": header.split(",")[2], "positive": [yes], "negative": [no]}
    answers, findings = ingested(path, box)
    assert (answers.sum(), answers.count(), findings["unfilled_form"]) == (1, 4, 1)


def test_where_no_form_is_marked_complete_only_an_empty_one_was_never_filled_in(saved):
    path = saved(RAW, "1,20,1,0,,0", "2,20,0,0,,0", "3,,0,0,,0")
    np.testing.assert_array_equal(read_table(path).numbers("got___1"), [1, 0, np.nan])


def test_a_question_named_like_a_forms_status_ends_no_form(saved):
    path = saved("id,got___1,course_complete,f_complete", "1,0,0,2", "2,1,1,2")
    assert read_table(path).numbers("got___1").tolist() == [0, 1]


def test_redcaps_box_for_a_missing_data_code_makes_the_others_no_answer(saved):
    path = saved("id,got___1,got___nask,f_complete", "1,0,0,2", "2,0,1,2")
    table = read_table(path, columns=["got___1"])
    np.testing.assert_array_equal(table.numbers("got___1"), [0, np.nan])


@pytest.mark.parametrize("cell", ["<40", "undetectable", "TND", "ask Aaa on 000 555 0100"])
def test_no_message_sends_a_result_or_a_remark_to_the_config(saved, cell):
    table = read_table(saved("n,load", "1,500", f"2,{cell}", "3,refused"))
    with pytest.raises(InputError, match="Correct each cell") as raised:
        table.numbers("load")
    assert "`missing`" not in str(raised.value)
    with pytest.raises(InputError, match="`missing`"):
        table.take(np.array([0, 2])).numbers("load")
