import numpy as np
import pandas as pd
import pytest
from hiddenpop.report.disclosure import WITHHELD, Rule, publishable
from hypothesis import given, settings
from hypothesis import strategies as st

from hiddenpop.indicators.table import indicator_table
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.weights.probability import probability_sample


def people(*cells):
    """From (group, answer, how many)."""
    rows = [(group, answer) for group, answer, count in cells for _ in range(count)]
    frame = pd.DataFrame(rows, columns=["group:g", "indicator:x"])
    is_yes_no = all(isinstance(answer, bool) for _, answer, _ in cells)
    return frame.astype(
        {"group:g": "category", "indicator:x": "boolean" if is_yes_no else "category"}
    )


def indicators(frame, survey="s"):
    sample = probability_sample(np.ones(len(frame)))
    return indicator_table(sample, frame, estimator="design").assign(survey=survey, status="ok")


def publish(table, rules=None, limits=None, **others):
    return publishable({"indicators": table, **others}, rules or {}, limits or DisclosureSettings())


def shown(table, column="group"):
    return set(table.dropna(subset="estimate")[column].fillna("all"))


def yes_no(group, yes, no):
    return (group, True, yes), (group, False, no)


def test_a_share_of_few_people_is_withheld_and_one_of_not_many_is_marked():
    table = publish(
        indicators(people(*yes_no("a", 12, 12), *yes_no("b", 20, 29), *yes_no("c", 25, 25)))
    )
    rows = table["indicators"].set_index("group")
    assert rows.loc["a", ["n", "numerator", "estimate", "se", "lower", "upper"]].isna().all()
    assert rows.loc["a", "note"] == WITHHELD
    assert "Fewer than 50" in rows.loc["b", "note"]
    assert (rows.loc["c", "estimate"], rows.loc["c", "note"]) == (0.5, "")


def test_a_small_numerator_or_complement_takes_the_next_smallest_group_with_it():
    for small in (yes_no("a", 3, 60), yes_no("a", 60, 3)):
        table = indicators(people(*small, *yes_no("b", 20, 20), *yes_no("c", 40, 40)))
        assert shown(publish(table)["indicators"]) == {"all", "c"}
        assert shown(publish(table, limits=DisclosureSettings(smallest_count=3))["indicators"]) == {
            "all",
            "a",
            "b",
            "c",
        }


def test_the_one_person_in_no_group_cannot_be_found_by_subtraction():
    table = indicators(people(*yes_no("a", 20, 20), *yes_no("b", 40, 40), (None, True, 1)))
    assert shown(publish(table)["indicators"]) == {"all", "b"}


def test_the_name_of_a_rare_answer_or_group_is_not_published():
    frame = people(
        ("a", "p", 40), ("a", "q", 30), ("a", "r", 9), ("a", "my own words", 1), ("only me", "p", 1)
    )
    table = publish(indicators(frame))["indicators"]
    assert not {"my own words", "only me"} & {*table["category"], *table["group"]}
    assert shown(table, "category") == {"p", "q"}


@pytest.mark.parametrize("among", [{"next": "x"}, {}])
def test_a_cascade_does_not_reveal_a_withheld_numerator_as_its_denominator(among):
    frame = people(*yes_no("a", 57, 3), *yes_no("b", 60, 40), *yes_no("c", 90, 90))
    frame["indicator:next"] = pd.array(frame.index % 2 == 0, "boolean")
    frame.loc[~frame["indicator:x"], "indicator:next"] = None
    table = indicators(frame)
    table["among"] = table["indicator"].map(among)
    published = publish(table)["indicators"].query("indicator == 'next'")
    assert set(published.dropna(subset="n")["group"].fillna("all")) == {"all", "c"}


def test_a_pool_does_not_reveal_its_one_withheld_survey():
    def pooled(first, second):
        parts = {"one": people(*yes_no("a", *first)), "two": people(*yes_no("a", *second))}
        parts["both"] = pd.concat(parts.values(), ignore_index=True)
        table = pd.concat(
            [indicators(frame, name) for name, frame in parts.items()], ignore_index=True
        )
        pools = pd.DataFrame({"pool": "both", "survey": ["one", "two"]})
        return shown(publish(table, pools=pools)["indicators"], "survey")

    assert pooled((3, 50), (20, 30)) == {"two"}
    assert pooled((3, 50), (4, 30)) == {"both"}


def test_a_multiplier_does_not_reveal_its_withheld_share():
    sizes = pd.DataFrame(
        {"survey": "s", "method": ["multiplier", "other"], "label": "x", "estimate": 3100.0}
    )
    published = publish(indicators(people(*yes_no("a", 2, 60))), {"sizes": Rule()}, sizes=sizes)
    assert shown(published["sizes"], "method") == {"other"}


def test_a_withheld_multiplier_is_not_given_away_by_its_rating_or_by_what_ifs():
    def target(area, label):
        where = {"population": "p", "area": area, "year": None}
        rows = {"method": ["multiplier", "sspse", "consensus"], "label": [label, None, None]}
        figures = {"estimate": 9.0, "rating": "bad", "weight": 1.0, "influence": 0.1}
        what_if = {"method": ["consensus", "sspse"], "change": "Without the experts"}
        return pd.DataFrame(where | rows | figures | {"survey": "s"}), pd.DataFrame(where | what_if)

    sizes, what_if = (
        pd.concat(parts, ignore_index=True)
        for parts in zip(target("thin", "x"), target("sound", "y"), strict=True)
    )
    rules = {"sizes": Rule(), "size_sensitivity": Rule()}
    table = indicators(people(*yes_no("a", 2, 60)))
    published = publish(table, rules, sizes=sizes, size_sensitivity=what_if)
    assert published["sizes"]["rating"].isna().tolist() == [True] + [False] * 5
    assert published["sizes"]["influence"].isna().tolist() == [True] * 3 + [False] * 3
    assert published["size_sensitivity"][["area", "method"]].to_numpy().tolist() == [
        ["thin", "sspse"],
        ["sound", "consensus"],
        ["sound", "sspse"],
    ]


def test_the_digits_of_a_capture_estimate_do_not_show_a_small_divisor():
    where = {"population": "p", "area": ["sparse", "full"], "year": 2026}
    row = {"survey": None, "method": "capture_recapture", "label": "a", "estimate": 16126 / 3}
    published = publish(
        indicators(people(*yes_no("a", 30, 30))),
        {"sizes": Rule()},
        sizes=pd.DataFrame(where | row),
        capture_counts=pd.DataFrame(where | {"numerator": [3, 30]}),
    )
    assert published["sizes"]["estimate"].tolist() == [5380, 16126 / 3]


@pytest.mark.parametrize("few", [(8, 0), (0, 8)])
def test_it_does_not_follow_that_a_few_people_all_gave_one_answer(few):
    table = indicators(people(*yes_no("a", *few), *yes_no("b", 20, 20), *yes_no("c", 40, 40)))
    assert shown(publish(table)["indicators"]) == {"all", "c"}


def test_two_questions_together_do_not_give_the_size_of_a_tiny_group():
    frame = people(*yes_no("large", 2, 98), *yes_no("middling", 30, 30), ("tiny", True, 3))
    frame["indicator:y"] = pd.array(frame.index % 2 == 0, "boolean")
    assert shown(publish(indicators(frame))["indicators"]) == {"all", "large"}


def test_a_name_from_somebody_left_out_of_the_figures_is_not_published():
    frame = people(("a", "p", 40), ("a", "q", 30), ("only me", "my own words", 1))
    frame.loc[70, "indicator:x"] = None
    table = publish(indicators(frame))["indicators"]
    assert not {"my own words", "only me"} & {*table["category"], *table["group"]}
    assert shown(table, "category") == {"p", "q"}


def test_a_mean_is_withheld_if_only_a_few_differ_from_everybody_else():
    frame = pd.DataFrame(
        {"indicator:x": [0.0] * 97 + [12, 30, 31], "indicator:y": np.arange(100.0)}
    )
    table = publish(indicators(frame))["indicators"]
    assert shown(table, "indicator") == {"y"}
    assert "apart" not in table


def test_no_end_of_a_quantiles_interval_is_among_the_few_largest_answers():
    frame = pd.DataFrame({"indicator:x": np.arange(60.0)})
    table = indicator_table(
        probability_sample(np.ones(60)), frame, estimator="design", quantiles={"x": [0.5, 0.9]}
    ).assign(survey="s", status="ok")
    assert table["upper"].max() > 55
    published = publish(table)["indicators"]
    assert published["upper"].max() < 55
    assert "50%" in shown(published, "category")


def test_capture_recapture_does_not_reveal_a_small_overlap():
    sizes = pd.DataFrame(
        {"survey": None, "method": "capture_recapture", "label": list("abc"), "estimate": 9.0}
    )
    table = indicators(people(*yes_no("a", 30, 30)))
    published = publish(table, {"sizes": Rule()}, sizes=sizes.assign(overlap=[0, 4, 5]))["sizes"]
    assert shown(published, "label") == {"a", "c"}
    assert "overlap" not in published


def test_other_tables_need_a_rule_and_follow_the_indicators():
    table = indicators(people(*yes_no("a", 2, 60)))
    waves = pd.DataFrame({"survey": "s", "people": [30, 12, 0, 2], "secret": "x"})
    curve = pd.DataFrame(
        {"survey": "s", "indicator": ["x", "y", "y"], "n": 25, "numerator": [9, 4, 9], "share": 0.3}
    )
    rules = {
        "waves": Rule(private=("secret",), counts=("people",), totals_by=("survey",)),
        "curve": Rule(figures=("share",)),
    }
    published = publish(table, rules, waves=waves, curve=curve, unruled=waves)
    assert set(published) == {"indicators", "waves", "curve"}
    assert published["waves"].fillna(-1).to_dict("list") == {
        "survey": ["s"] * 4,
        "people": [30, -1, 0, -1],
    }
    assert published["curve"].fillna(-1)[["indicator", "share"]].values.tolist() == [
        ["y", -1],
        ["y", 0.3],
    ]
    assert "numerator" not in published["curve"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([0, 1, 3, 4, 5, 9, 20, 40, 80]), min_size=12, max_size=12))
def test_no_small_count_is_a_linear_combination_of_published_counts(counts):
    cells = [(group, answer) for group in ("a", "b", "c", None) for answer in "pqr"]
    if sum(counts[:9]) == 0:
        return
    frame = people(*((*cell, count) for cell, count in zip(cells, counts, strict=True)))
    known = [np.zeros(12)]
    for row in publish(indicators(frame))["indicators"].dropna(subset="estimate").itertuples():
        inside = np.array([pd.isna(row.group) or group == row.group for group, _ in cells])
        known += [inside, inside & np.array([answer == row.category for _, answer in cells])]
    rank = np.linalg.matrix_rank(known)
    for cell, count in zip(np.eye(12), counts, strict=True):
        assert not 0 < count < 5 or np.linalg.matrix_rank([*known, cell]) > rank
