import numpy as np
import pandas as pd
import pyreadstat
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy import stats

from hiddenpop.errors import InputError
from hiddenpop.ingest import rds
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.study.layouts import Layout, RdsLayout, Variable
from hiddenpop.study.surveys import SurveyFile

BY_ID = {"design": "rds", "id": "id", "recruiter": "from", "degree": "size"}
BY_COUPON = {"design": "rds", "coupon": "own", "coupons_issued": ["c1", "c2"], "degree": "size"}
NESTED = {"design": "rds", "coupon": "own", "nested_coupons": True, "degree": "size"}
HIV = {"hiv": {"column": "hiv", "positive": "Yes"}}


@pytest.fixture(scope="module")
def ingest(tmp_path_factory):
    """Ingests a survey whose rows are parted by spaces, with a second file if one is given."""
    root = tmp_path_factory.mktemp("study")

    def ingest(rows, layout, *, second=None, where=None, extra=None):
        (root / "s.csv").write_text(rows.replace(" ", "\n").replace("~", " ") + "\n", "utf-8")
        (root / "lab.csv").write_text((second or "").replace(" ", "\n") + "\n", "utf-8")
        source = SurveyFile(file="s.csv", where=where, join=second and "lab.csv")
        kind = RdsLayout if "design" in layout else Layout
        return ingest_survey(root, source, kind(**layout), extra or {})

    return ingest


def found(result):
    return dict(zip(result.findings["kind"], result.findings["rows"], strict=True))


def recruiters(result):
    """Each person's recruiter, with people known by their network sizes."""
    sizes = [*result.respondents["report"], None]
    return {sizes[i]: sizes[by] for i, by in enumerate(result.respondents["recruiter"])}


def counts(column):
    return column.value_counts(sort=False).to_dict()


@pytest.mark.parametrize(
    ("rows", "layout"),
    [
        ("id,from,size 1,,10 2,1,20 3,2,30 4,seed,40", BY_ID),
        ("id,from,size 3,2.0,30 2,1.0,20 1,0,10 4,-1,40", BY_ID),
        ("id,from,size 0,NA,10 007,0,20 7,007,30 07,SEED,40", BY_ID),
        ("id,from,size 100000,,10 1E23,1e+05,20 b,1E23,30 c,,40", BY_ID),
        ("id,from,size a,x,10 b,a,20 c,b,30 d,x,40", BY_ID | {"seed_marker": "x"}),
        ("own,c1,c2,size ,14250004,,10 14250004.0,,B,20 B,,,30 ,,,40", BY_COUPON),
        ("own,c1,c2,size 0,A,0,10 A,0,B,20 B,0,0,30 0,0,0,40", BY_COUPON),
        ('own,c1,c2,size ,"X,~A",,10 A,B;Y,,20 B,,,30 ,,,40', BY_COUPON),
        ("own,size S1,10 S12,20 s121,30 S2,40", NESTED),
    ],
)
def test_every_way_of_recording_recruitment_gives_the_same_tree(ingest, rows, layout):
    result = ingest(rows, layout)
    assert recruiters(result) == {10: None, 40: None, 20: 10, 30: 20}
    assert result.respondents["seed"].sum() == 2
    assert (found(result), result.ordered_by) == ({}, "wave")


@pytest.mark.parametrize(
    ("rows", "layout", "findings"),
    [
        ("id,from,size 1,,5 2,9,5", BY_ID, {"orphan": "3"}),
        ("own,size 1,5 11,5 121,5", NESTED, {"orphan": "4"}),
        ("own,c1,c2,size S,A,,5 A,,,5", BY_COUPON, {"unmarked_seeds": "2"}),
        ("own,c1,c2,size ,A,,5 A,,,5 A,,,5", BY_COUPON, {"coupon_reused": "3, 4"}),
        ("own,c1,c2,size ,A,B,5 A,B,,5", BY_COUPON, {"coupon_issued_twice": "2, 3"}),
        ("id,from,size 007,,5 8,7,5", BY_ID, {"loose_link": "3"}),
        ("id,from,size 1,,0 2,1,", BY_ID, {"degree_raised": "2", "missing_degree": "3"}),
        ("id,from,size 1,,999 2,1,5 3,1,88 4,1,87", BY_ID, {"suspicious_code": "2"}),
        ("id,from,size 1,,999 2,1,5", BY_ID | {"missing": {"size": 999}}, {"missing_degree": "2"}),
        ("id,from,size,t 1,,5,2 2,1,5,1", BY_ID | {"order": "t"}, {"before_recruiter": "3"}),
        ("id,from,size,t 1,,5,2026-01-05~10:00 2,1,5,2026-01-05", BY_ID | {"date": "t"}, {}),
        (
            "id,from,size,t 1,,5,2026-01-05 2,1,5,2026-02-30 3,1,5,",
            BY_ID | {"date": "t"},
            {"impossible_date": "3", "missing_order": "4"},
        ),
        ("id,from,size 1,,5 Total,,5", BY_ID, {"rows_set_aside": "3"}),
    ],
)
def test_oddities_are_findings_with_their_rows(ingest, rows, layout, findings):
    assert found(ingest(rows, layout)) == findings


@pytest.mark.parametrize(
    ("rows", "layout", "message"),
    [
        ("id,from,size 1,2,5 2,1,5", BY_ID, "cycle through rows 2, 3"),
        ("id,from,size 1,1,5", BY_ID, "cycle through row 2"),
        ("id,from,size 1,,5 1.0,,5", BY_ID, r"repeated id: '1' \(rows 2, 3\)"),
        ("id,from,size 1,,5 ,1,5", BY_ID, "no id in row 3"),
        ("id,from,size 1.42501E+17,,5", BY_ID, "lost their last digits"),
        ("id,from,size 1,,-4", BY_ID, r"negative: '-4' \(row 2\)"),
        ("id,from,size 1,,", BY_ID, "Nobody has a network size"),
        ("id,from,size", BY_ID, "no rows"),
        ("id,from,size 1,,5", BY_ID | {"missing": {"sise": 9}}, "Did you mean 'size'"),
        ("id,from,size 1,,5", BY_ID | {"degree": None}, "needs `degree`"),
        ("id,from,size " + " ".join(f"{i},x{i},5" for i in range(20)), BY_ID, "leads to a recr"),
        ("own,c1,c2,size ,A,,5 ,,A,5 A,,,5", BY_COUPON, r"unknown: 'A' \(rows 2, 3\)"),
        ("own,size 1,5 11,5 11,5 111,5", NESTED, r"unknown: '11' \(rows 3, 4\)"),
        ("hiv Yes No 88", {"indicators": HIV}, r"neither positive.*'88' \(row 4\)"),
        ("x " + " ".join(map(str, range(201))), {"by": "x"}, "limit for categories"),
    ],
)
def test_mistakes_name_the_file_the_row_and_the_cause(ingest, rows, layout, message):
    with pytest.raises(InputError, match=rf"^s\.csv: (?!s\.csv).*{message}"):
        ingest(rows, layout)


def test_all_problems_are_listed_at_once(ingest):
    with pytest.raises(InputError) as error:
        ingest("id,from,size,hiv 1,2,many,? 2,1,5,No", BY_ID | {"indicators": HIV, "by": "sex"})
    assert len(error.value.problems) == 4


def test_too_many_rds_respondents_are_refused(ingest, monkeypatch):
    monkeypatch.setattr(rds, "MOST_RDS_RESPONDENTS", 1)
    with pytest.raises(InputError, match="limit for RDS"):
        ingest("id,from,size 1,,5 2,1,5", BY_ID)


def test_among_leaves_out_the_others_whatever_they_answered(ingest):
    indicators = {"art": {"column": "art", "positive": 1, "among": "hiv"}, **HIV}
    people = ingest(
        "hiv,art YES,1 yes,0.0 no,1 No.,skip NA,1", {"indicators": indicators}
    ).respondents
    assert counts(people["indicator:hiv"]) == {True: 2, False: 2}
    assert counts(people["indicator:art"]) == {True: 1, False: 1}


def test_spellings_are_one_category_and_come_in_natural_order(ingest):
    rows = "x 10-14 10~-~14 10-14 5-9 <5 None none None NA 15+"
    groups = counts(ingest(rows, {"by": "x"}).respondents["group:x"])
    assert list(groups.items()) == [("<5", 1), ("5-9", 1), ("10-14", 3), ("15+", 1), ("None", 3)]


def test_groups_are_derived_by_cutting_and_merging(ingest):
    groups = {
        "age": {"column": "age", "cuts": [25]},
        "school": {"column": "edu", "merge": {"Low": ["none", "primary"]}},
    }
    layout = {"groups": groups, "by": ["age", "school"], "missing": {"age": 99}}
    extra = {"low": Variable("school", "yes_no", positive=("Low",), negative=("College",))}
    people = ingest("age,edu 24.9,None 25,Primary 40,College 99,", layout, extra=extra).respondents
    assert counts(people["group:age"]) == {"under 25": 1, "25 or over": 2}
    assert counts(people["group:school"]) == {"Low": 2, "College": 1}
    assert counts(people["low"]) == {True: 2, False: 1}


def test_a_design_variable_may_forbid_blanks(ingest):
    with pytest.raises(InputError, match="'w' is blank or missing in row 3"):
        ingest("n,w 1,2 2,", {}, extra={"weight": Variable("w", blanks=False)})


def test_an_answer_may_be_named_by_its_code_or_its_label(tmp_path):
    labels = {"hiv": {1: "Reactive", 2: "Clear", 8: "Refused"}}
    frame = pd.DataFrame({"hiv": [1.0, 2, 2, 8]})
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    indicators = {"hiv": {"column": "hiv", "positive": "reactive", "negative": 2}}
    layout = Layout(indicators=indicators, by="hiv", missing={"hiv": "Refused"})
    people = ingest_survey(tmp_path, SurveyFile(file="s.sav"), layout).respondents
    assert counts(people["indicator:hiv"]) == {True: 1, False: 2}
    assert list(counts(people["group:hiv"]).items()) == [("Reactive", 1), ("Clear", 2)]


def test_one_file_may_hold_several_surveys(ingest):
    rows = "id,from,size,city,year 1,,10,North,2016 2,1,20,north~,2016.0 1,,x,South,2016"
    assert recruiters(ingest(rows, BY_ID, where="city=North; year=2016")) == {10: None, 20: 10}
    with pytest.raises(InputError, match="Did you mean 'South'"):
        ingest(rows, BY_ID, where="city=Suth")


def test_a_second_file_is_joined_by_id_and_unmatched_rows_are_listed(ingest):
    rows, layout = "id,from,size 1,,10 2,1,20 3,2,30", BY_ID | {"indicators": HIV, "join_id": "pid"}
    result = ingest(rows, layout, second="pid,hiv 9,No 3.0,No 1,Yes")
    assert result.respondents["indicator:hiv"].tolist() == [True, pd.NA, False]
    assert found(result) == {"unmatched_row": "2", "unmatched_respondent": "3", "unanswered": "3"}
    with pytest.raises(InputError, match=r"^lab\.csv: .*'Maybe' \(row 3\)"):
        ingest(rows, layout, second="pid,hiv 3,No 1,Maybe")
    with pytest.raises(InputError, match=r"^lab\.csv: .*same id in several rows"):
        ingest(rows, layout, second="pid,hiv 1,No 1,Yes")


def test_a_coupon_log_may_have_a_row_a_coupon(ingest):
    layout = BY_COUPON | {"id": "id", "coupons_issued": "given"}
    result = ingest("id,own,size 1,,10 2,A,20 3,B,30", layout, second="id,given 1,A 1,B 2,C")
    assert recruiters(result) == {10: None, 20: 10, 30: 10}


def test_nothing_that_names_a_person_is_kept(ingest, tmp_path):
    rows = "id,name,from,size,t,hiv X1,Anon,,5,2026-01-05,Yes X2,Anon,X1,5,2026-01-09,No"
    result = ingest(rows, BY_ID | {"date": "t", "indicators": HIV})
    result.respondents.to_parquet(tmp_path / "people.parquet")
    assert pd.read_parquet(tmp_path / "people.parquet").to_dict("list") == {
        **{"indicator:hiv": [True, False], "recruiter": [-1, 0], "wave": [0, 1], "chain": [0, 0]},
        **{"seed": [True, False], "order": [0, 1], "report": [5, 5], "degree": [5, 5]},
        "ties": [1, 1],
    }


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_neither_the_order_of_rows_nor_other_ids_change_anything(ingest, seed):
    rng = np.random.default_rng(seed)
    recruiter, hiv = (
        rng.integers(-1, np.arange(40) // 2),
        rng.choice(["Yes", "No"], 40, p=[0.1, 0.9]),
    )

    def survey():
        ids = [*(rng.permutation(40) + 1), ""]
        rows = [f"{ids[i]},{ids[recruiter[i]]},9,{hiv[i]}" for i in rng.permutation(40)]
        return "id,from,size,hiv " + " ".join(rows)

    for layout in (BY_ID | {"indicators": HIV}, {"indicators": HIV, "by": "size"}):
        assert_frame_equal(
            ingest(survey(), layout).respondents, ingest(survey(), layout).respondents
        )


def test_nyjazz_is_the_same_from_csv_and_rdsat(reference):
    config = (reference / "studies/nyjazz/config/config.yaml").read_text()
    layout = RdsLayout(**yaml.load(config, yaml.BaseLoader)["layouts"]["jazz"])
    result, other = (
        ingest_survey(reference / "data/rds", SurveyFile(file=f"nyjazz.{ending}"), layout)
        for ending in ("csv", "rdsat")
    )
    people, affected = result.respondents, result.findings.set_index("kind")["count"]
    assert (len(people), people["chain"].nunique(), people["wave"].max()) == (264, 13, 11)
    assert (affected["orphan"], affected["missing_degree"]) == (3, 21)
    assert affected["coupon_reused"] > 0
    assert_frame_equal(people, other.respondents)


@pytest.mark.parametrize("ending", ["RData", "rdsobj"])
def test_fauxtime_is_the_same_from_r_files_by_their_stored_columns(reference, ending):
    folder, shared = reference / "data/rds", {"design": "rds", "by": "var1"}
    columns = {
        "id": "SER",
        "recruiter": "recruiter.id",
        "degree": "NETWORK",
        "date": "DATEINTERVIEW",
    }
    written = ingest_survey(folder, SurveyFile(file="fauxtime.csv"), RdsLayout(**shared, **columns))
    stored = ingest_survey(folder, SurveyFile(file=f"fauxtime.{ending}"), RdsLayout(**shared))
    assert_frame_equal(written.respondents, stored.respondents)
    assert (found(written)["impossible_date"], stored.ordered_by) == ("356", "date")


def test_waves_are_those_that_r_stored(reference):
    layout = RdsLayout(design="rds", id="id", recruiter="recruiter.id", degree="network.size")
    source, extra = SurveyFile(file="data/rds/faux.csv"), {"stored": Variable("wave")}
    people = ingest_survey(reference, source, layout, extra).respondents
    assert people["wave"].tolist() == people["stored"].tolist()


def test_findings_hold_no_id_or_date(ingest):
    layout = BY_ID | {"date": "day", "indicators": HIV}
    rows = "id,from,size,day A1,,5,2026-01-05 A2,0777123,5,2026-02-31"
    result = ingest(rows, layout, second="id,hiv A1,Yes A2,No 0777456,No")
    assert set(found(result)) == {"orphan", "impossible_date", "unmatched_row"}
    for value in ("0777123", "0777456", "02-31"):
        assert value not in result.findings.to_csv()
        assert value in "".join(result.quotes)


def test_a_first_row_that_is_a_respondent_is_not_quoted_as_column_names(ingest):
    with pytest.raises(InputError, match="row of column names") as caught:
        ingest("Aaa~Bbb,1,,5,40.17721 Ccc~Ddd,2,1,5,40.17755", BY_ID)
    assert "Aaa" not in str(caught.value)


def test_a_column_with_a_value_for_each_person_is_no_category(ingest):
    with pytest.raises(InputError, match="50 different answers"):
        ingest("lat " + " ".join(f"40.17{i}1" for i in range(50)), {"by": "lat"})


@pytest.mark.parametrize(
    "layout",
    [
        {"groups": {"g": {"column": "x", "cuts": 25}}, "by": "g"},
        {"crowd_guess": "x"},
        {"crowd_guess": "x", "indicators": {"x": {"column": "x", "mean": True}}},
    ],
)
def test_a_code_for_no_answer_is_noticed_once_wherever_a_number_is_used(ingest, layout):
    result = ingest("id,from,size,x 1,,5,20 2,1,5,999 3,1,5,30", BY_ID | layout)
    assert result.findings[["kind", "rows"]].values.tolist() == [["suspicious_code", "3"]]


@pytest.mark.parametrize(
    ("highest", "more", "is_code"),
    [(85, [88], False), (85, [88] * 12, True), (60, [88], True), (85, [999], True)],
)
def test_the_highest_score_is_a_code_only_far_out_or_heaped(ingest, highest, more, is_code):
    scores = stats.norm.ppf((np.arange(300) + 0.5) / 300) * 10
    scores = [*np.round(scores - scores.max() + highest), *more]
    rows = " ".join(f"{i + 1},{i or ''},5,{score:g}" for i, score in enumerate(scores))
    layout = BY_ID | {"indicators": {"x": {"column": "x", "mean": True}}}
    kinds = ingest(f"id,from,size,x {rows}", layout).findings["kind"].tolist()
    assert kinds == ["suspicious_code"] * is_code


def test_99_among_its_neighbours_is_no_code(ingest):
    months = " ".join(map(str, [*range(90, 110), 99]))
    assert found(ingest(f"x {months}", {"indicators": {"x": {"column": "x", "mean": True}}})) == {}


@pytest.mark.parametrize(
    ("where", "message"),
    [("town=North|Suoth", "Did you mean 'South'"), ("town!=North", "only ="), ("a=1, b=2", "semi")],
)
def test_a_slip_in_where_is_refused(ingest, where, message):
    with pytest.raises(ValueError, match=message):
        ingest("id,town 1,North 2,South", {"id": "id"}, where=where)


def test_a_survey_with_nothing_to_estimate_keeps_its_size_in_parquet(ingest, tmp_path):
    ingest("id 1 2 3", {"id": "id"}).respondents.to_parquet(tmp_path / "r.parquet", index=False)
    assert len(pd.read_parquet(tmp_path / "r.parquet")) == 3
