import numpy as np
import pandas as pd
import pytest
from scipy import special

from hiddenpop import InputError, integrate, probability_sample

QUESTIONS = [f"q{number}" for number in range(12)]


def people(n, shift, seed):
    """Simulated answers, whose log odds are moved up and down in turn by `shift`."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": rng.integers(18, 60, n).astype(float)})
    for number, name in enumerate(QUESTIONS):
        frame[f"indicator:{name}"] = rng.random(n) < special.expit(shift * (-1) ** number)
    frame["indicator:score"] = rng.logistic(shift, size=n)
    frame["indicator:job"] = pd.Categorical(rng.choice(["farmer", "trader"], n))
    return frame.assign(**{"indicator:young": frame["age"] < 25})


def run(own, other, benchmarks, methods=("naive", "calibration")):
    design = probability_sample(np.full(len(other), 100.0))
    options = {"benchmarks": benchmarks, "methods": methods, "imputations": 2, "rng": 1}
    return integrate(own, other, design, covariates=["age"], **options)


@pytest.mark.parametrize("shift", [0.3, 1.2])
def test_many_benchmarks_find_the_true_bias(shift):
    found = run(people(3000, shift, 1), people(3000, 0, 2), QUESTIONS)
    assert found.sample.allowance == pytest.approx(shift, rel=0.2)


def test_a_mean_measures_the_same_bias_as_a_share():
    own, other = people(3000, 1, 1), people(3000, 0, 2)
    by_share, by_mean = (run(own, other, [name]).sample.allowance for name in ("q0", "score"))
    assert by_mean == pytest.approx(by_share, rel=0.1)


def test_one_lucky_benchmark_does_not_remove_the_allowance():
    same = people(3000, 0, 1)
    one, many = (run(same, same, names).sample.allowance for names in (["q0"], QUESTIONS))
    assert 0 < many < 0.2 and 0.35 < one < 0.7


def test_benchmarks_change_every_methods_whole_interval_and_nothing_else():
    methods = ["naive", "calibration", "ipw", "doubly_robust", "latent"]
    own, other = people(200, 2, 1).iloc[:, :4], people(200, 0, 2)
    stated, measured = (run(own, other, each, methods).indicators for each in ([], QUESTIONS[:3]))
    assert stated["allowance"].tolist() == [0.76, 0.7, 0.7, 0.7, 0.7] * 3
    kept = ["estimate", "sampling_se", "sampling_lower", "sampling_upper", "design_effect"]
    pd.testing.assert_frame_equal(stated[kept], measured[kept])
    assert (measured["lower"] < stated["lower"]).all()
    assert (stated["lower"] < stated["sampling_lower"]).all()
    assert measured["allowance"][0] == measured["allowance"].max()


def test_unadjusted_volunteers_never_get_the_smaller_allowance():
    """Here they match the reference on the benchmark until they are weighted."""
    own, other = people(2000, 0, 1), people(2000, 0, 2)
    own["indicator:score"] += (own["age"] - own["age"].mean()) / 3
    rows = run(own, other[other["age"] > 35], ["score"]).indicators
    assert rows["allowance"].nunique() == 1 and rows["allowance"][0] > 0.7


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("scoer", {}, "no indicator of the volunteers.*'score'"),
        ("young", {}, "follows from the covariate 'age'"),
        ("q0", {"indicator:q0": 2.5}, "yes or no among the volunteers but a number"),
        ("score", {"indicator:score": np.nan}, "Too few of the reference"),
        ("job", {"indicator:job": pd.Categorical(["1", "2"] * 100)}, "no answer in common"),
    ],
)
def test_a_benchmark_that_cannot_measure_the_error_is_refused(name, change, words):
    with pytest.raises(InputError, match=words):
        run(people(200, 0, 1), people(200, 0, 2).assign(**change), [name])
