import numpy as np
import pandas as pd
import pytest

from hiddenpop.errors import InputError
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import report_degrees, simulate_rds
from hiddenpop.size.sspse.two_surveys import two_survey_evidence


def simulated(seed):
    rng = np.random.default_rng(seed)
    population = simulate_population(1200, rng=rng)
    first, second = (simulate_rds(population, 300, rng=rng) for _ in range(2))
    reports = report_degrees(population.degrees[second.members], rng=rng)
    return reports, np.isin(second.members, first.members), second.recruiter


def test_fauxmadrona_holds_its_true_size(reference):
    second = pd.read_csv(reference / "data/rds/fauxmadrona2_survey2.csv")
    recruiter = pd.Index(second.id).get_indexer(second["recruiter.id"])
    found = two_survey_evidence(400, second.degree, second.recapture, recruiter=recruiter)
    assert (found.method, found.label, found.seen) == ("capture_recapture", "two_surveys", 586)
    assert 750 < found.lower < 1000 < found.upper < 1300


def test_it_removes_the_bias_of_plain_capture_recapture():
    surveys = [simulated(seed) for seed in range(20)]
    found = [two_survey_evidence(300, y, again, recruiter=tree) for y, again, tree in surveys]
    assert np.mean([300 / again.mean() for _, again, _ in surveys]) < 1020
    assert np.mean([each.estimate for each in found]) == pytest.approx(1200, rel=0.07)
    assert sum(each.lower < 1200 < each.upper for each in found) >= 17


def test_no_overlap_gives_only_a_lower_bound():
    found = two_survey_evidence(300, simulated(0)[0], np.zeros(300))
    assert found.needs_prior
    assert np.isnan(found.estimate)
    assert 10_000 < found.lower < np.inf


def test_full_overlap_gives_about_the_first_survey():
    found = two_survey_evidence(400, simulated(0)[0], np.ones(300))
    assert 400 <= found.lower <= found.upper < 440


def test_unknown_answers_widen_the_interval_and_none_give_a_reason():
    reports, again, _ = simulated(0)
    full = two_survey_evidence(300, reports, again)
    part = two_survey_evidence(300, reports, np.where(np.arange(300) % 3, np.nan, again))
    assert part.upper / part.lower > full.upper / full.lower
    assert "Too few" in two_survey_evidence(300, reports, np.full(300, np.nan)).note


@pytest.mark.parametrize(("first", "answer", "message"), [(5, 1, "no less"), (50, 2, "1, 0 or")])
def test_mistakes_are_named(first, answer, message):
    with pytest.raises(InputError, match=message):
        two_survey_evidence(first, range(20), [answer] * 20)
