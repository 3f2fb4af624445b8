"""What a blank, a code for no answer and a bound do to a share and to a multiplier."""

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from hiddenpop import probability_sample
from hiddenpop.errors import InputError
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.size.survey import MANY_UNKNOWN, survey_evidence
from hiddenpop.steps.load import load_study

HIV = {"column": "hiv", "positive": "Yes"}
ART = {"column": "art", "positive": "Yes"}
BLANK_IS_NO = {"negative": ["No", ""]}
# 50 of 200 have HIV. They alone were asked about treatment, and 30 take it.
CASCADE = {"hiv": {"Yes": 50, "No": 150}, "art": {"Yes": 30, "No": 20, "": 150}}
TICKS = {"art": {"Yes": 30, "": 170}}
SCALE_UP = {"survey": "s", "total_population": 9000, "known": {"nurses": 90}}


def frame(columns):
    """Each column is given as runs of answers, from the first row down."""
    return pd.DataFrame(
        {name: np.repeat([*runs], [*runs.values()]) for name, runs in columns.items()}
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory, write_study):
    """Ingests the survey `s` as its study needs it. `counted` has a multiplier of 300."""

    def read(columns, layout, *, counted=None, estimated=True, lab=None, **settings):
        data = columns if isinstance(columns, pd.DataFrame) else frame(columns)
        data = data.assign(id=range(1, len(data) + 1), by=["", *range(1, len(data))], net=5)
        other = {"design": "rds" if "recaptures" in settings else "probability"}
        layouts = {"s": {"design": "probability", "id": "id"} | layout, "t": other}
        files = {
            "config/config.yaml": yaml.safe_dump({"layouts": layouts, **settings}),
            "config/surveys.csv": "survey,file,layout,join\n"
            f"s,s.csv,s,{'lab.csv' * bool(lab)}\nt,s.csv,t,\n",
            "config/multipliers.csv": "survey,indicator,count\n"
            + f"s,{counted},300" * bool(counted),
            "s.csv": data,
            "lab.csv": lab or "",
        }
        study = load_study(root := write_study(tmp_path_factory.mktemp("study"), files))
        survey = study.survey("s")
        found = ingest_survey(root, survey, study.layout(survey), study.extra_variables(survey))
        if not (counted and estimated):
            return found
        sample = probability_sample(np.ones(len(data)))
        return survey_evidence(sample, found.respondents, study.multipliers, level=0.95)[0]

    return read


def share(found, key="indicator:art"):
    return found.respondents[key].sum(), found.respondents[key].count()


def kinds(found):
    return dict(zip(found.findings["kind"], found.findings["count"], strict=True))


@pytest.mark.parametrize("blank", ["", "NA", "."])
def test_a_blank_that_means_no_does_not_cancel_among_or_a_refusal(read, blank):
    columns = CASCADE | {"art": {"Yes": 30, "Refused": 2, blank: 168}}
    indicators = {"hiv": HIV, "art": ART | BLANK_IS_NO | {"among": "hiv"}}
    found = read(columns, {"indicators": indicators, "missing": {"art": "Refused"}})
    assert share(found) == (30, 48)
    assert kinds(found) == {"unanswered": 2}


def test_a_blank_merged_into_a_category_does_not_cancel_among(read):
    layout = {
        "indicators": {"hiv": HIV, "art": {"column": "taken", "among": "hiv"}},
        "groups": {"taken": {"column": "art", "merge": {"Not": ["No", ""]}}},
    }
    answers = read(CASCADE, layout).respondents["indicator:art"]
    assert answers.value_counts().to_dict() == {"Yes": 30, "Not": 20}


@pytest.mark.parametrize(("second", "expected"), [("1,Yes\n2,\n3,Yes", 3), ("1,Yes\n3,Yes", 10)])
def test_absence_from_a_second_file_is_a_blank_only_if_it_lists_nothing_but_yes(
    read, second, expected
):
    layout = {"indicators": {"art": ART | BLANK_IS_NO}}
    assert share(read({"x": {1: 10}}, layout, lab=f"id,art\n{second}\n")) == (2, expected)


def test_a_skipped_question_is_a_share_of_those_asked_and_says_so(read):
    columns = {"hiv": {"Yes": 3, "No": 197}, "art": {"": 3, "Yes": 60, "No": 137}}
    found = read(columns, {"indicators": {"hiv": HIV, "prep": ART}})
    assert share(found, "indicator:prep") == (60, 197)
    assert kinds(found) == {"skipped_question": 3}
    [warning] = found.warnings
    assert "of those who were asked. Questions: prep." in warning
    assert not any(letter.isdigit() for letter in warning)


def test_each_skip_of_a_cascade_is_found(read):
    columns = CASCADE | {
        "knows": {"Yes": 42, "No": 8, "": 150},
        "art": {"Yes": 30, "No": 12, "": 158},
    }
    knows = {"column": "knows", "positive": "Yes"}
    found = read(columns, {"indicators": {"hiv": HIV, "knows": knows, "art": ART}})
    assert kinds(found) == {"skipped_question": 158}


def test_a_skip_after_which_all_say_yes_is_no_tick_box(read):
    found = read(CASCADE | {"art": {"Yes": 50, "": 150}}, {"indicators": {"hiv": HIV, "art": ART}})
    assert (share(found), kinds(found)) == ((50, 50), {"skipped_question": 150})


@pytest.mark.parametrize(
    ("answers", "kind"),
    [
        ({"Yes": 60, "No": 134, "": 6}, "unanswered"),
        ({"Yes": 60, "No": 100, "": 40}, "many_blanks"),
        ({"Yes": 197, "": 3}, "only_yes_or_blank"),
        ({"": 200}, "no_answers"),
    ],
)
def test_blanks_that_do_not_stop_an_indicator_are_reported(read, answers, kind):
    assert kinds(read({"art": answers}, {"indicators": {"art": ART}})) == {kind: answers[""]}


@pytest.mark.parametrize(
    ("layout", "settings"),
    [
        ({"indicators": {"art": ART}}, {}),
        ({"indicators": {"art": {"column": "art"}}}, {}),
        ({"indicators": {"hiv": HIV, "art": ART}}, {}),
        ({}, {"regressions": {"r": {"survey": "s", "outcome": "hiv", "covariates": "art"}}}),
    ],
)
def test_a_tick_box_stops_until_its_blanks_are_explained(read, layout, settings):
    with pytest.raises(InputError, match=r"'art' is blank for .* box to tick.*negative.*missing"):
        read(CASCADE | TICKS, layout, **settings)


@pytest.mark.parametrize(
    ("columns", "indicators", "sign"),
    [
        (CASCADE, {"hiv": HIV, "art": ART}, "skipped by the answer to 'hiv'"),
        (CASCADE, {"art": ART}, r"150 of 200 people \(rows 52, "),
        (TICKS, {"art": ART}, "box to tick"),
        (
            {"hiv": {"Yes": 50, "No": 50, "": 100}, "art": CASCADE["art"]},
            {"hiv": HIV, "art": ART | {"among": "hiv"}},
            "'hiv' is blank",
        ),
    ],
)
def test_a_multiplier_asks_what_its_blanks_mean(read, columns, indicators, sign):
    with pytest.raises(InputError, match=f"{sign}.*`negative`.*`among`.*`missing"):
        read(columns, {"indicators": indicators}, counted="art")


@pytest.mark.parametrize("mend", [BLANK_IS_NO, {"among": "hiv"}])
def test_a_multipliers_share_is_of_everyone(read, mend):
    found = read(CASCADE, {"indicators": {"hiv": HIV, "art": ART | mend}}, counted="art")
    assert (found.estimate, found.doubts) == (pytest.approx(300 / (30 / 200)), ())


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_a_no_at_any_step_is_a_no_and_an_unknown_step_is_unknown(read, seed):
    steps = np.random.default_rng(seed).choice(["Yes", "No", "?"], (150, 3), p=[0.7, 0.2, 0.1])
    ends = [next((answer for answer in person if answer != "Yes"), "Yes") for person in steps]
    indicators = {
        "hiv": HIV,
        "knows": {"column": "knows", "positive": "Yes", "among": "hiv"},
        "art": ART | {"among": "knows"},
    }
    layout = {"indicators": indicators, "missing": dict.fromkeys(indicators, "?")}
    found = read(pd.DataFrame(steps, columns=[*indicators]), layout, counted="art")
    assert found.estimate == pytest.approx(300 * (150 - ends.count("?")) / ends.count("Yes"))


@pytest.mark.parametrize(
    ("blanks", "missing", "doubts"), [(8, {}, ()), (50, {"art": ""}, (MANY_UNKNOWN,))]
)
def test_refusals_are_left_out_of_a_multiplier(read, blanks, missing, doubts):
    columns = {"art": {"Yes": 30, "No": 120, "": blanks}}
    found = read(columns, {"indicators": {"art": ART}, "missing": missing}, counted="art")
    assert (found.estimate, found.doubts) == (pytest.approx(1500), doubts)


def test_a_yes_outside_among_is_reported_where_a_size_rests_on_it(read):
    layout = {"indicators": {"hiv": HIV, "art": ART | {"among": "hiv"}}}
    columns = CASCADE | {"art": {"No": 20, "Yes": 37, "": 143}}
    found = read(columns, layout, counted="art", estimated=False)
    assert kinds(found) == {"yes_outside_among": 7}


def test_a_recapture_asks_what_its_blanks_mean(read):
    layout = {"design": "rds", "recruiter": "by", "degree": "net"}
    pair = {"first": "t", "second": "s", "column": "art"}
    with pytest.raises(InputError, match="box to tick"):
        read(TICKS, layout, recaptures={"r": pair})
    found = read(TICKS, layout, recaptures={"r": pair | BLANK_IS_NO})
    assert share(found, "recapture:r") == (30, 200)


def test_scale_up_asks_whether_a_blank_is_nobody_and_a_refusal_never_is(read):
    columns = {"nurses": {0: 100, 2: 100}, "inject": {"2": 30, "99": 4, "": 166}}
    layout = {"missing": {"inject": 99}}
    with pytest.raises(InputError, match=r"'inject' is blank for 166 .*blank_is_zero"):
        read(columns, layout, scale_up={"n": SCALE_UP | {"hidden": "inject"}})
    hidden = {"inject": {"blank_is_zero": True}}
    found = read(columns, layout, scale_up={"n": SCALE_UP | {"hidden": hidden}})
    assert share(found, "contacts_or_zero:inject") == (60, 196)


def test_a_skipped_question_is_not_imputed_for_those_who_were_not_asked(read):
    layout = {"design": "convenience", "indicators": {"hiv": HIV, "art": ART}}
    integration = {"sample": "s", "reference": "t", "covariates": "net"}
    with pytest.raises(InputError, match="skipped by the answer to 'hiv'"):
        read(CASCADE, layout, integrations={"i": integration})


def test_blanks_outside_the_domain_are_not_counted(read):
    layout = {"domain": {"column": "hiv"}, "indicators": {"art": ART}}
    assert kinds(read(CASCADE, layout)) == {}
    assert read(CASCADE, layout, counted="art").estimate == pytest.approx(500)


LOADS = {
    "load": {"<40": 20, "< 40 copies/mL": 5, "TND": 10, "300": 3, "5000": 10, ">10,000,000": 2}
}
SUPPRESSED = {"column": "band", "positive": "under 1000", "negative": "1000 or over"}


def by_load(**more):
    groups = {"band": {"column": "load", "cuts": [1000]} | more}
    return {"groups": groups, "indicators": {"art": SUPPRESSED}}


def test_a_bound_counts_in_the_group_that_holds_it(read):
    assert share(read(LOADS, by_load(merge={"under 1000": "TND"}))) == (38, 50)


@pytest.mark.parametrize("result", ["<40", "<= 50", ">5", "100+", "TND", "Indétectable"])
@pytest.mark.parametrize(
    "layout",
    [
        by_load(cuts=[20, 1000]) | {"indicators": {"art": {"column": "band"}}},
        {"indicators": {"art": {"column": "load", "mean": True}}},
        {"indicators": {"art": {"column": "load", "positive": 300, "negative": 5000}}},
    ],
)
def test_a_result_is_never_advised_or_taken_as_missing(read, layout, result):
    columns = {"load": {result: 20, "300": 3, "5000": 10}}
    with pytest.raises(InputError) as caught:
        read(columns, layout)
    assert "missing" not in str(caught.value)
    with pytest.raises(InputError, match="Take them out of `missing`"):
        read(columns, layout | {"missing": {"load": result}})


@pytest.mark.parametrize("indicator", [ART, {"column": "art", "mean": True}])
def test_a_remark_is_to_be_corrected_and_not_copied_into_the_config(read, indicator):
    with pytest.raises(InputError, match="in the file itself") as caught:
        read({"art": {"refused - ring 0000 000000": 1, "": 1}}, {"indicators": {"art": indicator}})
    assert "missing" not in str(caught.value)
