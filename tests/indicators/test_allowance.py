"""Error beyond sampling reaches every figure that follows from a weighted sample."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from hiddenpop import (
    Multiplier,
    analyse_rds,
    combine_areas,
    compare_groups,
    compare_rounds,
    indicator_table,
    multiplier_evidence,
    pool,
    probability_sample,
    rds_respondents,
    rds_sample,
    simulate_population,
    simulate_rds,
)
from hiddenpop.weights.volunteers import as_volunteers

Z, MANY = 1.959964, 100_000
WHOLE, SAMPLING = ["se", "lower", "upper"], ["sampling_se", "sampling_lower", "sampling_upper"]


def volunteers(n):
    return as_volunteers(probability_sample(np.ones(n)), 0.5)


def table(yes, n, sample=volunteers):
    people = pd.DataFrame({"indicator:x": np.arange(n) < yes})
    return indicator_table(sample(n), people, estimator="")


def test_in_a_huge_sample_only_the_allowance_is_left():
    people = pd.DataFrame({"indicator:x": np.arange(MANY) < 0.2 * MANY})
    people["indicator:age"] = 30 + 10 * special.ndtri((np.arange(MANY) + 0.5) / MANY)
    rows = indicator_table(volunteers(MANY), people, estimator="", quantiles={"age": [0.5]})
    share, mean, median = rows[["lower", "upper"]].to_numpy()
    ends = np.array([-Z, Z]) * 0.5
    assert share == pytest.approx(special.expit(np.log(0.25) + ends), abs=1e-3)
    assert mean == pytest.approx(30 + 10 * ends * np.sqrt(3) / np.pi, abs=0.01)
    assert median == pytest.approx(30 + 10 * special.ndtri(0.5 + ends / 4), abs=0.01)
    assert (rows["sampling_se"] < rows["se"] / 20).all()


@settings(max_examples=25, deadline=None)
@given(st.integers(2, 300), st.floats(0, 1))
def test_the_allowance_widens_every_share_and_leaves_the_sampling_columns(n, share):
    plain = table(round(share * n), n, lambda n: probability_sample(np.ones(n)))
    wide = table(round(share * n), n)
    assert plain[WHOLE].values.tolist() == plain[SAMPLING].values.tolist()
    assert wide[SAMPLING].to_numpy() == pytest.approx(plain[WHOLE].to_numpy())
    [[lower, upper]], [[inner, outer]] = (each[WHOLE[1:]].to_numpy() for each in (wide, plain))
    assert lower < inner or lower == inner == 0
    assert upper > outer or upper == outer == 1


def test_comparisons_changes_and_multipliers_carry_the_allowance():
    yes, alone = np.arange(MANY) % 4 < 2, 0.5 / 4
    people = pd.DataFrame({"indicator:x": yes, "group:g": pd.Categorical(np.arange(MANY) % 2)})
    half = table(MANY / 2, MANY)
    for found in (compare_groups(volunteers(MANY), people), compare_rounds(half, half)):
        assert found["se"].item() == pytest.approx(np.sqrt(2) * alone, rel=0.01)
    [size] = multiplier_evidence(volunteers(MANY), yes, [Multiplier("clinic", 1e6)])
    ends = 1e6 / special.expit(np.array([Z, -Z]) * 0.5)
    assert [size.lower, size.upper] == pytest.approx(ends, rel=0.03)


def test_volunteers_bias_does_not_average_out_over_areas_or_in_a_pool():
    one = table(MANY / 2, MANY)
    areas = combine_areas(dict.fromkeys("abcd", one), {name: [1e6] for name in "abcd"})
    assert areas[WHOLE].to_numpy() == pytest.approx(one[WHOLE].to_numpy(), rel=0.01)
    assert pool({name: volunteers(50) for name in "ab"}).allowance == pytest.approx(0.5)


def test_every_rds_row_and_pool_has_both_intervals():
    network = simulate_population(600, differential_activity=2, rng=1)
    drawn = simulate_rds(network, 300, rng=1)
    design = drawn.recruiter, network.degrees[drawn.members]
    people = rds_respondents(*design)
    people["indicator:x"], people["indicator:ties"] = network.trait[drawn.members], 1.0 * design[1]
    people["group:g"] = pd.Categorical(drawn.members % 2)
    rows = analyse_rds(people, population_size=600).tables["indicators"]
    needs_size = rows["estimator"].isin(["gile_ss", "hcg"])
    assert (rows["lower"] < rows["sampling_lower"]).equals(needs_size)
    assert (rows["upper"] > rows["sampling_upper"]).equals(needs_size)

    parts = {name: rds_sample(*design, population_size=600) for name in "ab"}
    pooled = indicator_table(pool(parts), pd.concat([people, people]), estimator="").iloc[0]
    errors = ["se", "sampling_se"]
    assert list(pooled[errors]) == pytest.approx(list(rows.iloc[0][errors] / np.sqrt(2)))
