import numpy as np
import pandas as pd
import pytest
import yaml

from hiddenpop.errors import InputError
from hiddenpop.ingest.propose import propose_layout
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.study.layouts import RdsLayout
from hiddenpop.study.surveys import SurveyFile

CODES = ["1", "2"]
for code in CODES:
    CODES += [code + digit for digit in "12" if len(code) < 5]
PEOPLE = np.arange(len(CODES))


@pytest.fixture
def propose(tmp_path):
    def propose(**columns):
        pd.DataFrame(columns).to_csv(tmp_path / "s.csv", index=False)
        return propose_layout(tmp_path / "s.csv")

    return propose


@pytest.mark.parametrize(
    ("file", "chains"),
    [
        ("faux.csv", 1),
        ("fauxmadrona.csv", 10),
        ("fauxtime.csv", 6),
        ("fauxtime.rdsobj", 6),
        ("nyjazz.csv", 13),
        ("nyjazz.rdsat", 13),
        ("rdstools_toy.csv", 10),
    ],
)
def test_the_proposal_for_a_public_survey_runs_as_it_stands(reference, file, chains):
    proposal = propose_layout(reference / "data/rds" / file)
    layout = RdsLayout(**yaml.load(proposal.yaml, yaml.BaseLoader))
    people = ingest_survey(reference / "data/rds", SurveyFile(file=file), layout).respondents
    assert layout == RdsLayout(**proposal.settings)
    assert people["chain"].nunique() == chains
    # Its only answers are colours in columns X, Y and Z, which might stand for anything.
    assert layout.indicators or file == "faux.csv"


def test_links_are_found_from_contents_where_names_say_nothing(propose):
    own = [f"K{code}x" for code in CODES]
    parent = [f"K{code[:-1]}x" if len(code) > 1 else "" for code in CODES]
    by_id = propose(a=own, b=parent, c=PEOPLE % 30 + 18).settings
    assert (by_id["id"], by_id["recruiter"]) == ("a", "b")
    given = {f"q{k}": [f"K{code}{k}x" for code in CODES] for k in (1, 2)}
    by_coupon = propose(a=["", "", *own[2:]], **given).settings
    assert (by_coupon["coupon"], by_coupon["coupons_issued"]) == ("a", ["q1", "q2"])
    nested = propose(n=PEOPLE + 1, a=CODES)
    assert (nested.settings["coupon"], nested.settings["nested_coupons"]) == ("a", True)
    assert "degree" in nested.questions[0]


def test_numbered_rows_and_ages_are_not_taken_for_recruitment(propose):
    ages = np.random.default_rng(1).integers(18, 60, 300)
    assert propose(id=np.arange(300) + 1, age=ages).design == "convenience"
    assert propose(id=np.arange(300) + 1, final_weight=ages / 7).design == "probability"


def test_nothing_personal_is_proposed_or_quoted(propose):
    proposal = propose(
        first_name=np.where(PEOPLE % 2, "Aaa", "Bbb"),
        q1=np.where(PEOPLE % 2, "+000 5550100", "+000 5550101"),
        q2=np.where(PEOPLE % 2, 40.17721, 40.17755),
        q3=[f"story {person}" for person in PEOPLE],
        hiv=np.array(["Yes", "No", "Refused"])[PEOPLE % 3],
        town=np.where(PEOPLE % 2, "North", "South"),
        q4=np.where(PEOPLE % 2, "Primary", "Secondary"),
    )
    assert proposal.settings["indicators"] == {
        "hiv": {"column": "hiv", "positive": ["Yes"], "negative": ["No"]},
        "q4": {"column": "q4"},
    }
    assert proposal.settings["missing"] == {"hiv": ["Refused"]}
    assert not any(word in proposal.yaml for word in ["Aaa", "555", "40.1", "story", "Prim"])


def test_awkward_column_names_survive_the_yaml(propose):
    name = 'Q1: "tested" {ever}, #2?'
    settings = yaml.load(propose(n=PEOPLE, **{name: PEOPLE % 2}).yaml, yaml.BaseLoader)
    assert [item["column"] for item in settings["indicators"].values()] == [name]


def test_an_fpc_is_proposed_only_if_the_weights_add_up_to_it(propose):
    assert propose(weight=[10] * 20, fpc=200).settings["fpc"] == "fpc"
    in_clusters = propose(weight=[10] * 20, fpc=50)
    assert "fpc" not in in_clusters.settings
    assert "`strata` or `cluster`" in in_clusters.questions[0]


def test_a_respondents_row_is_not_proposed_as_column_names(tmp_path):
    (tmp_path / "s.csv").write_text("Aaa Bbb,34,1,Yes\nCcc Ddd,27,0,No\n")
    with pytest.raises(InputError, match="row of column names"):
        propose_layout(tmp_path / "s.csv")
