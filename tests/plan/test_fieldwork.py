import math
from functools import partial

import numpy as np
import pandas as pd
import pytest

from hiddenpop.disclosure.gate import publishable
from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.indicators.rds.analysis import analyse_rds
from hiddenpop.indicators.rds.respondents import rds_respondents
from hiddenpop.plan.belief import Belief
from hiddenpop.plan.fieldwork import Enrolment, running_shares, running_size
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import simulate_rds
from hiddenpop.size.sspse.evidence import sspse_evidence
from hiddenpop.size.stored import evidence_table, read_evidence
from hiddenpop.size.survey import survey_evidence
from hiddenpop.steps.declared import TABLES
from hiddenpop.study.rows import MultiplierRow
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.triangulate.experts import Expert
from hiddenpop.triangulate.weighing import Inputs

SIZE = 1500
COUNTS = [MultiplierRow(survey="s", indicator="trait", count=SIZE // 5)]
FIGURES = ["estimate", "lower", "upper"]


@pytest.fixture(scope="module")
def survey():
    people = simulate_population(SIZE, rng=3)
    chains = simulate_rds(people, 110, rng=3)
    rng = np.random.default_rng(3)
    return rds_respondents(
        chains.recruiter, people.degrees[chains.members], order=np.arange(110)
    ).assign(
        **{
            "seed": chains.recruiter < 0,
            "indicator:trait": people.trait[chains.members],
            "indicator:age": np.where(rng.random(110) < 0.4, np.nan, rng.normal(30, 5, 110)),
        }
    )


def belief_from(people, confidence=None, median=SIZE):
    sample = analyse_rds(people, population_size=SIZE).sample
    found = [
        sspse_evidence(people["report"], seeds=people["seed"]).evidence,
        *survey_evidence(sample, people, COUNTS, level=0.95),
    ]
    evidence = read_evidence(evidence_table(found).assign(survey="s"))
    return Belief(Inputs(evidence, [Expert("simulated", median)], confidence))


@pytest.mark.parametrize("n", [50, 110])
def test_each_point_is_what_an_analysis_would_have_given_then(survey, n):
    shares = running_shares(Enrolment(survey, population_size=SIZE))
    point = shares.query("indicator == 'trait' and more == 0 and n == @n")
    then = analyse_rds(survey.head(n), population_size=SIZE).tables["indicators"]
    then = then.query("indicator == 'trait' and default")
    assert point[FIGURES].to_numpy() == pytest.approx(then[FIGURES].to_numpy())


def test_curves_move_in_blocks_of_those_who_answered(survey):
    shares = running_shares(Enrolment(survey)).query("more == 0")
    assert list(shares.query("indicator == 'trait'")["n"]) == [25, 50, 75, 110]
    answers = shares.query("indicator == 'age'")["n"]
    assert np.diff(answers, prepend=0).min() >= 25
    assert answers.iloc[-1] == survey["indicator:age"].count()


@pytest.mark.parametrize("seed", range(3))
def test_a_published_curve_holds_no_exact_count_and_ends_on_the_published_estimate(seed):
    people = simulate_population(3000, rng=seed, prevalence=0.2)
    chains = simulate_rds(people, 500, rng=seed)
    yes = people.trait[chains.members]
    survey = rds_respondents(
        chains.recruiter, people.degrees[chains.members], order=np.arange(500)
    ).assign(**{"indicator:trait": yes})
    found = analyse_rds(survey).tables | {"fieldwork_indicators": running_shares(Enrolment(survey))}
    names = ("indicators", "fieldwork_indicators")
    tables = {name: found[name].assign(survey="s") for name in names}
    tables["noise_keys"] = noise_keys(survey).assign(survey="s")
    shown = publishable(tables, TABLES, DisclosureSettings())
    fieldwork = shown["fieldwork_indicators"]
    assert not {"n", "numerator"} & set(fieldwork)
    assert (fieldwork["answers"] % 5 == 0).all()
    assert list(fieldwork["more"].tail(3)) == [0, 50, 100]
    *earlier, today = fieldwork.query("more == 0")["estimate"]
    assert today == shown["indicators"].query("default")["estimate"].item()
    exact = tables["fieldwork_indicators"][: len(earlier)]
    assert len(earlier) > 5 and earlier != list(exact["estimate"].round(2))


def test_a_forecast_follows_the_finite_population_and_stops_at_its_size(survey):
    shares = running_shares(Enrolment(survey, population_size=300), more=[50, 200])
    today, ahead = shares.query("indicator == 'age'").tail(2).itertuples()
    assert (today.more, ahead.more, ahead.estimate) == (0, 50, today.estimate)
    narrowing = (ahead.upper - ahead.lower) / (today.upper - today.lower)
    assert narrowing == pytest.approx(math.sqrt((1 / 160 - 1 / 300) / (1 / 110 - 1 / 300)))


def test_the_order_of_rows_changes_nothing(survey):
    backwards = survey[::-1].reset_index(drop=True)
    backwards["recruiter"] = np.where(backwards["recruiter"] < 0, -1, 109 - backwards["recruiter"])
    pd.testing.assert_frame_equal(*(running_shares(Enrolment(s)) for s in (survey, backwards)))


def test_the_size_is_traced_and_more_respondents_narrow_it(survey):
    enrolment = Enrolment(survey, population_size=SIZE, block=50)
    trace = partial(running_size, enrolment, belief_from(survey), survey="s", counts=COUNTS)
    sizes = trace(more=[200, 4000], scenarios=6, limits=DisclosureSettings(smallest_count=1))
    assert list(sizes["enrolled"]) == [50, 110, 310, 4110]
    then = belief_from(survey.head(50)).today
    assert list(sizes.loc[0, FIGURES]) == pytest.approx([then.estimate, then.lower, then.upper])
    assert sizes["lower"][1] < sizes["lower"][2] < sizes["upper"][2] < sizes["upper"][1]
    assert "not that many people left" in sizes["note"][3]
    # By default an earlier point is moved at random, and today's is not.
    moved = trace(more=[])["estimate"] / sizes["estimate"][:2]
    assert moved[1] == 1 != moved[0]


def test_sources_that_a_decision_leaves_out_promise_nothing(survey):
    belief = belief_from(survey, confidence=[0, 0], median=20_000)
    enrolment = Enrolment(survey, population_size=SIZE, block=50)
    sizes = running_size(enrolment, belief, survey="s", counts=COUNTS, more=[50], scenarios=6)
    assert np.ptp(np.log(sizes["upper"] / sizes["lower"])) < 0.1
