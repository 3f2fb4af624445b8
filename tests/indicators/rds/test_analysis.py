import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hiddenpop.indicators.rds.analysis import analyse_rds
from hiddenpop.indicators.rds.respondents import rds_respondents
from hiddenpop.study.rds import RdsSettings


def failed(analysis):
    checks = analysis.tables["diagnostics"].dropna(subset="passed")
    return set(checks["check"][~checks["passed"]])


def test_a_well_mixed_survey_raises_no_doubt(simulate):
    analysis = analyse_rds(simulate(1, homophily=0.2), population_size=3000)
    assert (analysis.doubts, analysis.bottleneck) == ({"trait": ()}, None)
    assert set(analysis.tables["indicators"]["status"]) == {"ok"}


def test_a_bottleneck_marks_only_the_question_that_it_divides(simulate):
    respondents = simulate(1, communities=2, bridging=0.01, trait_by_community=5, prevalence=0.4)
    respondents["indicator:coin"] = np.random.default_rng(0).random(300) < 0.5
    analysis = analyse_rds(respondents, population_size=3000)
    table = analysis.tables["indicators"]
    assert "(trait)" in analysis.bottleneck
    assert (table["status"] == "doubtful").equals(table["indicator"] == "trait")
    assert analysis.doubts["trait"][0] in table["note"][0]


def test_a_grouping_can_show_the_bottleneck(simulate):
    respondents = simulate(1, homophily=1.0, prevalence=0.5)
    respondents["group:side"] = pd.Categorical(respondents.pop("indicator:trait"))
    assert "(side)" in analyse_rds(respondents).bottleneck


def test_unusual_seeds_are_found(simulate):
    assert "seeds" in failed(analyse_rds(simulate(1, homophily=0.5, seed_choice="trait")))


def test_a_late_change_fails_convergence(simulate):
    respondents = simulate(1)
    respondents.loc[260:, "indicator:trait"] = True
    assert "convergence" in failed(analyse_rds(respondents))


def test_missing_sizes_matter_when_they_go_with_the_answer(simulate):
    respondents = simulate(1)
    reports = respondents["report"].mask(respondents["indicator:trait"])
    gaps = respondents.assign(**rds_respondents(respondents["recruiter"], reports))
    assert "missing_degree" in failed(analyse_rds(gaps))


def test_one_very_heavy_respondent_puts_every_estimate_in_doubt(simulate):
    respondents = simulate(1)
    respondents["degree"] = np.where(respondents.index == 200, 1.0, 100.0)
    [doubt] = [each for each in analyse_rds(respondents).doubts["trait"] if "weight" in each]
    assert "25.1%" in doubt


def test_homophily_and_activity_match_r(faux):
    respondents, expected = faux
    tables = analyse_rds(respondents).tables
    for trait, results in expected["traits"].items():
        if len(results["sample_counts"]) == 2:
            homophily, activity = (
                tables[name].set_index("indicator").loc[trait].iloc[-1]
                for name in ("homophily", "differential_activity")
            )
            assert homophily["homophily"] == pytest.approx(
                results["recruitment_homophily"]["value"]
            )
            theirs = results["differential_activity"]["rds_ii"]["value"]
            assert activity["ratio"] == pytest.approx(theirs)


def test_plots_never_show_fewer_people_than_a_block(simulate):
    respondents = simulate(2, seeds=20)
    respondents["indicator:some"] = respondents["indicator:trait"].mask(respondents.index % 3 > 0)
    tables = analyse_rds(respondents, block=30).tables
    for name in ("recruitment_by_wave", "recruitment_by_seed", "heaping", "degree_by_enrolment"):
        assert tables[name]["n"].min() >= 30
        assert tables[name]["n"].sum() == 300
    running = tables["convergence"].groupby("indicator")["n"].agg(list)
    assert running.to_dict() == {"some": [30, 60, 100], "trait": list(range(30, 301, 30))}
    first = respondents[:30]
    by_hand = np.average(first["indicator:trait"].astype(float), weights=1 / first["degree"])
    assert tables["convergence"]["estimate"][0] == pytest.approx(by_hand)


def test_the_order_of_rows_changes_nothing(simulate):
    respondents = simulate(3, homophily=0.4).assign(order=np.arange(300) // 40)
    shuffle = np.random.default_rng(0).permutation(300)
    shuffled = respondents.iloc[shuffle].reset_index(drop=True)
    shuffled["recruiter"] = np.append(np.argsort(shuffle), -1)[shuffled["recruiter"]]
    one, other = (analyse_rds(each, population_size=900).tables for each in (respondents, shuffled))
    for name, table in one.items():
        pd.testing.assert_frame_equal(table, other[name], obj=name)


@given(
    n=st.integers(1, 40),
    seed=st.integers(0, 10**6),
    interval=st.sampled_from(["linearised", "classic", "tree", "neighbourhood"]),
    outside=st.sampled_from([None, 0, 3, 10**7]),
)
def test_any_small_survey_gives_estimates_or_reasons(n, seed, interval, outside):
    rng = np.random.default_rng(seed)
    recruiter = np.where(rng.random(n) < rng.random(), -1, rng.integers(-1, np.arange(n)))
    respondents = rds_respondents(
        recruiter, rng.choice([0, 1, 7, 5000], n), order=rng.integers(5, size=n)
    )
    gaps = rng.random(n) < rng.choice([0, 0.05, 0.5, 1])
    respondents["indicator:yes"] = pd.Series(rng.random(n) < rng.random(), dtype="boolean").mask(
        gaps
    )
    respondents["indicator:kind"] = pd.Categorical.from_codes(rng.integers(-1, 3, n), list("abcd"))
    respondents["indicator:age"] = np.where(gaps, np.nan, rng.integers(20, 23, n))
    respondents["group:sex"] = pd.Categorical.from_codes(rng.integers(-1, 2, n), list("fmx"))
    table = analyse_rds(
        respondents,
        RdsSettings(interval=interval, replicates=50),
        population_size=None if outside is None else n + outside,
        quantiles={"age": [0.5]},
        rng=seed,
    ).tables["indicators"]
    found = table["lower"].notna()
    assert table[found].eval("lower <= estimate <= upper").all()
    assert table[found & (table["statistic"] == "share")].eval("0 <= lower and upper <= 1").all()
    assert (table["note"][~found] != "").all()


def test_a_few_pairs_who_agree_do_not_fail_homophily(simulate):
    respondents = simulate(1, homophily=1.0, prevalence=0.5)
    assert "homophily" in failed(analyse_rds(respondents))
    respondents["indicator:trait"] = respondents["indicator:trait"].mask(respondents.index >= 28)
    checks = analyse_rds(respondents).tables["diagnostics"].set_index("check")
    assert "recruiters and their recruits" in checks.loc["homophily", "sentence"]


def test_seeds_are_not_judged_on_a_step_that_tells_their_earlier_answer(simulate):
    respondents = simulate(1, homophily=0.5, seed_choice="trait")
    respondents["indicator:step"] = respondents["indicator:trait"].mask(respondents.index >= 150)
    checks = analyse_rds(respondents).tables["diagnostics"].query("check == 'seeds'")
    assert checks["passed"].isna().tolist() == [False, True]
