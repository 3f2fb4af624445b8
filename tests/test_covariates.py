import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from hiddenpop.covariates import design_matrix, fit_categories, fit_logistic
from hiddenpop.errors import InputError

RNG = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "age": RNG.normal(40, 10, 300),
        "region": pd.Categorical(RNG.choice(["n", "s", "w"], 300), ["s", "unused", "n", "w"]),
    }
)
OUTCOME = RNG.random(300) < 0.4


def test_terms_are_named_in_the_order_of_the_levels_in_use():
    design = design_matrix(FRAME)
    assert design.terms == ("intercept", "age", "region=n", "region=w")
    assert (design.matrix[:, 2] == (FRAME["region"] == "n")).all()


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (2027 - FRAME["age"], "'extra' follows exactly from age,"),
        (FRAME["region"] == "s", "'extra' follows exactly from region=n, region=w"),
        (0.1, "'extra' is the same for everyone"),
        ("x", "'extra' is the same for everyone"),
        (FRAME["age"].where(OUTCOME), "'extra' has gaps"),
    ],
)
def test_a_useless_column_is_named(extra, message):
    with pytest.raises(InputError, match=message):
        design_matrix(FRAME.assign(extra=extra))


@pytest.mark.parametrize("level", ["s", "w"])
def test_separation_names_the_level_even_the_reference(level):
    with pytest.raises(InputError, match=f"with region={level}, .*separation"):
        fit_logistic(design_matrix(FRAME), OUTCOME & (FRAME["region"] != level), np.ones(300))


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_separation_by_a_number_names_the_column(link):
    with pytest.raises(InputError, match=r"from age \(perfect separation"):
        fit_categories(
            design_matrix(FRAME), (FRAME["age"] > 45).to_numpy(int), np.ones(300), link=link
        )


def test_a_covariates_units_and_origin_do_not_matter():
    plain = fit_logistic(design_matrix(FRAME), OUTCOME, np.ones(300))
    stamps = design_matrix(FRAME.assign(age=1.8e9 + 1e4 * FRAME["age"]))
    assert fit_logistic(stamps, OUTCOME, np.full(300, 1e-9)).probabilities == pytest.approx(
        plain.probabilities
    )


@pytest.mark.parametrize("link", ["logit", "probit"])
@given(seed=st.integers(0, 10**6))
def test_a_fit_is_refused_exactly_when_a_linear_program_finds_separation(link, seed):
    rng = np.random.default_rng(seed)
    design = design_matrix(pd.DataFrame({"a": rng.normal(size=16), "b": np.arange(16) % 3}))
    outcome = np.r_[0, 1, design.matrix[2:, 1] + rng.normal(0, 0.6, 14) > 0]
    signed = design.matrix * (2 * outcome - 1)[:, None]
    program = optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(16), bounds=(-1, 1))
    weights = rng.lognormal(size=16)
    if program.fun < -1e-7:
        with pytest.raises(InputError, match="separation"):
            fit_categories(design, outcome, weights, link=link)
    else:
        gradient = fit_categories(design, outcome, weights, link=link).gradient()
        assert gradient == pytest.approx(np.zeros(3), abs=1e-6)


def test_a_probit_with_far_outliers_is_not_mistaken_for_separation():
    for rng in map(np.random.default_rng, range(20)):
        design = design_matrix(pd.DataFrame({"a": rng.standard_t(1.2, 300)}))
        outcome = 1 * (3 * design.matrix[:, 1] + rng.standard_t(2, 300) > 0)
        fit = fit_categories(design, outcome, rng.lognormal(0, 1.5, 300), link="probit")
        assert fit.gradient() == pytest.approx([0, 0], abs=1e-4)
