import pytest

from benchmarks.calibration_real_consensus import clash_test, constants, read_estimates
from hiddenpop.triangulate.consensus import consensus


def test_the_constants_are_those_that_the_published_estimates_give(reference):
    found = constants(read_estimates(reference))
    assert list(found["in the source"]) == pytest.approx(list(found["refitted"]), rel=0.02)


def test_real_estimates_clash_with_the_consensus_about_as_often_as_they_should(reference):
    """The benchmark does the same with each study left out of the constants."""

    def default(evidence, target):
        return consensus(evidence, population_type=target["population"].iloc[0], explain=False)

    scores = clash_test(read_estimates(reference).dropna(subset="se"), default)
    assert 0.03 <= scores["clash"].mean() <= 0.07
    assert scores.groupby("population")["clash"].mean().max() <= 0.1
    assert scores["clash"][scores["agreed"]].mean() <= 0.13
    assert scores["width"].mean() <= 2.2
