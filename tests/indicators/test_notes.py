"""Notes reach the tables as codes, beside the same words. The data are simulated."""

import numpy as np
import pandas as pd
import pytest

import hiddenpop
from hiddenpop.indicators.weighted import describe_sample, sample_tables
from hiddenpop.notes import decode, text_of
from hiddenpop.notes.indicators import IndicatorNote
from hiddenpop.notes.rds import RdsNote
from hiddenpop.notes.regression import RegressionNote
from hiddenpop.notes.weights import WeightNote
from hiddenpop.steps.declared import TABLES


def kinds(cell):
    return [note.kind for note in decode(cell)]


@pytest.fixture(scope="module")
def divided():
    options = {"communities": 2, "bridging": 0.01, "trait_by_community": 5, "prevalence": 0.4}
    population = hiddenpop.simulate_population(3000, rng=1, **options)
    drawn = hiddenpop.simulate_rds(population, 400, rng=1)
    people = hiddenpop.rds_respondents(drawn.recruiter, population.degrees[drawn.members])
    people["indicator:hiv"] = population.trait[drawn.members]
    people["indicator:nobody"] = False
    people["group:half"] = pd.Categorical(people.index % 2)
    return people, hiddenpop.analyse_rds(people)


def test_a_failed_check_leads_the_notes_of_its_own_indicator(divided):
    _, analysis = divided
    rows = analysis.tables["indicators"].query("by.isna()").set_index(["indicator", "estimator"])
    doubts = [note.kind for note in analysis.doubts["hiv"]]
    assert RdsNote.CHAINS_DIFFER in doubts
    assert kinds(rows.loc[("hiv", "gile_ss"), "notes"]) == [*doubts, RdsNote.NO_SIZE]
    assert kinds(rows.loc[("nobody", "rds_ii"), "notes"]) == [IndicatorNote.NO_VARIATION]
    assert analysis.bottleneck.values == {"questions": ["hiv"]}


def test_every_column_is_declared_and_its_text_is_that_of_its_notes(divided):
    people, analysis = divided
    weighted = sample_tables(analysis.sample, people, doubts=analysis.doubts)
    weighted["samples"] = describe_sample(analysis.sample)
    for name, table in [*analysis.tables.items(), *weighted.items()]:
        assert set(table) <= set(TABLES[name].columns), name
        for column in table.columns.intersection(["note", "sentence"]):
            assert [text_of(decode(cell)) for cell in table["notes"]] == table[column].tolist()


def test_a_pools_notes_keep_their_surveys_own():
    trimmed = hiddenpop.trim(hiddenpop.probability_sample([1, 1, 2, 12]), cap=2)
    both = hiddenpop.pool({"a {b}": trimmed, "c": hiddenpop.probability_sample([1, 1])})
    [note] = decode(describe_sample(both)["notes"].item())
    own = note.values["note"]
    assert (own.kind, own.values) == (WeightNote.TRIMMED, {"share": 0.25})
    assert note.startswith("a {b}: Trimming extreme weights moved 25.0% ")


def test_a_withheld_coefficient_has_only_its_reason():
    people = pd.DataFrame({"case": np.arange(200) % 2, "x": np.arange(200) % 3})
    table = hiddenpop.outcome_based_regression(people, "case", ["x"]).query("method == 'naive'")
    assert [*map(kinds, table["notes"])] == [
        [RegressionNote.TERM_NEEDS_SHARES],
        [RegressionNote.NAIVE],
    ]
