import numpy as np
import pandas as pd
import pytest

from hiddenpop.indicators.rds.analysis import analyse_rds
from hiddenpop.indicators.rds.estimators import normalise, rds_i, rds_i_influence
from hiddenpop.indicators.rds.hcg import hcg, hcg_influence
from hiddenpop.indicators.rds.respondents import rds_respondents
from hiddenpop.indicators.rds.traits import Traits
from hiddenpop.study.rds import RdsSettings

NUMBERS = ["estimate", "se", "lower", "upper"]


def shares(respondents, size, **settings):
    analysis = analyse_rds(respondents, RdsSettings(**settings), population_size=size, rng=1)
    return analysis.tables["indicators"].set_index(["indicator", "estimator"]).sort_index()


def test_estimates_match_r(faux):
    respondents, expected = faux
    table = shares(respondents, expected["N"])
    tolerances = {"rds_i": 1e-9, "rds_ii": 1e-9, "gile_ss": 0.002, "hcg": 0.003}
    for trait, results in expected["traits"].items():
        for estimator, tolerance in tolerances.items():
            result = results[estimator]
            theirs = (result[0] if isinstance(result, list) else result)["estimate"]
            ours = table.loc[trait, estimator].set_index("category")["estimate"].to_dict()
            assert ours == pytest.approx(theirs, abs=tolerance)


def test_bootstrap_errors_are_within_15_percent_of_r(faux):
    respondents, expected = faux
    table = shares(respondents, expected["N"], interval="classic", replicates=1500)
    for trait, results in expected["traits"].items():
        runs = results["bootstrap"]
        for name in [name for name in runs if not name.endswith("_relabelled")]:
            theirs = runs.get(f"{name}_relabelled", runs[name])["se"]
            ours = table.loc[trait, name.rpartition("_")[0]].set_index("category")["se"].to_dict()
            assert ours == pytest.approx(theirs, rel=0.15), (trait, name)


@pytest.mark.parametrize("interval", ["linearised", "classic", "tree", "neighbourhood"])
def test_renaming_categories_changes_nothing(simulate, interval):
    respondents = simulate(1, n=100)
    answers = np.random.default_rng(2).choice(["a", "b", "c", None], 100, p=[0.5, 0.3, 0.15, 0.05])
    names = {"a": "z", "b": "x", "c": "y"}
    first, second = (
        shares(
            respondents.assign(**{"indicator:q": pd.Categorical(each)}),
            800,
            interval=interval,
            replicates=50,
        )
        .loc["q"]
        .set_index("category", append=True)[NUMBERS]
        for each in (answers, pd.Series(answers).map(names))
    )
    assert first.notna().all(axis=None)
    pd.testing.assert_frame_equal(first.rename(index=names).sort_index(), second.sort_index())


@pytest.mark.parametrize("seeds", [1, 40])
@pytest.mark.parametrize("interval", ["linearised", "classic", "tree", "neighbourhood"])
def test_a_trait_nobody_has_and_a_category_of_one_get_intervals(simulate, seeds, interval):
    respondents = simulate(3, n=120, seeds=seeds)
    respondents["indicator:nobody"] = False
    for row in (0, 119):
        answers = np.random.default_rng(row).choice(["a", "b"], 120)
        answers[row] = "c"
        respondents[f"indicator:{row}"] = pd.Categorical(answers)
    table = shares(respondents, 3000, interval=interval, replicates=50)
    assert table.eval("0 <= lower <= estimate <= upper <= 1").all()
    assert (table["upper"] - table["lower"] > 0.01).all()
    assert (table.loc["nobody", "estimate"] == 0).all()


def test_estimators_that_cannot_be_had_say_why():
    respondents = rds_respondents([-1, -1, 0, 1, 2, 3], [5, 5, 5, 5, 5, 5])
    respondents["indicator:apart"] = [True, False] * 3
    table = shares(respondents, None).loc["apart"]
    assert table["estimate"].dropna().to_dict() == pytest.approx({"crude": 0.5, "rds_ii": 0.5})
    assert table["default"].idxmax() == "rds_ii"
    assert "population size" in table.loc["gile_ss", "note"]
    assert "more recruitment between" in table.loc["rds_i", "note"]


def test_a_cascade_keeps_the_ties_that_pass_through_people_outside_it():
    # Along this chain yes and no never meet, and yes comes twice as often.
    respondents = rds_respondents(np.arange(61) - 1, np.full(61, 5))
    answers = [None, True, None, True, None, False] * 10 + [None]
    respondents["indicator:step"] = pd.array(answers, "boolean")
    assert shares(respondents, None).loc["step"]["estimate"]["rds_i"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("estimator", "influence"),
    [(rds_i, rds_i_influence), (lambda traits: hcg(traits, np.array([1e9])), hcg_influence)],
)
def test_influence_predicts_the_effect_of_leaving_one_person_out(estimator, influence):
    rng = np.random.default_rng(4)
    n = 2000
    codes = rng.choice(3, (1, n), p=[0.5, 0.3, 0.2])
    degree_codes, degrees = rng.integers(4, size=(1, n)), np.array([2.0, 5, 9, 20])

    def first(count):
        people = np.arange(count)
        return Traits(
            codes[:, :count], 3, degree_codes[:, :count], degrees, people // 2 - 1, people
        )

    for count in range(n - 5, n):
        fit = estimator(first(count))
        after, before = normalise(fit.sizes)[0], normalise(estimator(first(count - 1)).sizes)[0]
        pull = influence(first(count), fit)[0, -1]
        assert after * (pull - pull @ after) == pytest.approx(after - before, abs=2e-5)
