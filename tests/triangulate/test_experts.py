import math

import pytest
from scipy import stats

from hiddenpop.errors import InputError
from hiddenpop.size.outside import outside_evidence
from hiddenpop.triangulate.experts import (
    Expert,
    expert_prior,
    experts_disagree,
    rate,
    rating_ranges,
)

# Table 1 of the Armenia study: the experts' outer range and median, then each round's estimate.
ARMENIA = {
    "FSW Yerevan": (1500, 3143, 9900, [3734, 445, 2090]),
    "FSW Gyumri": (165, 351, 1089, [171]),
    "FSW Vanadzor": (115, 239, 759, [205]),
    "MSM Yerevan": (2420, 4202, 6667, [2407, 2299, 1550]),
    "MSM Gyumri": (176, 306, 485, [249]),
    "MSM Vanadzor": (123, 214, 339, [666]),
    "PWID Yerevan": (1667, 5842, 14473, [3236, 3435, 1245]),
    "PWID Gyumri": (167, 584, 1446, [596]),
    "PWID Vanadzor": (117, 409, 1013, [477]),
}


def test_the_armenia_papers_six_bad_ratings():
    bad = []
    for name, (low, median, high, estimates) in ARMENIA.items():
        for estimate in estimates:
            row = outside_evidence(name, estimate, interval_level=0.9, level=0.95)
            if rate(row.estimate, [Expert("panel", median, low, high)]) == "bad":
                bad.append(estimate)
    assert bad == [445, 2407, 2299, 1550, 666, 1245]


def test_ratings_follow_the_inner_mean_and_outer_ranges():
    experts = [Expert("a", 400, 100, 600), Expert("b", 500, 300, 1000)]
    assert rating_ranges(experts) == {"great": (300, 600), "good": (200, 800), "okay": (100, 1000)}
    assert [rate(size, experts) for size in (300, 700, 150, 1001)] == [
        "great",
        "good",
        "okay",
        "bad",
    ]
    assert not experts_disagree(experts)


def test_experts_who_disagree_allow_no_great():
    experts = [Expert("a", 200, 100, 300), Expert("b", 900, 500, 1500)]
    assert experts_disagree(experts)
    assert rate(400, experts) == "good"


def test_there_is_no_rating_without_a_range_or_an_estimate():
    assert rate(400, [Expert("a", 400, q25=300, q75=500)]) is None
    assert rate(math.nan, [Expert("a", 400, 100, 600)]) is None


@pytest.mark.parametrize(
    ("expert", "points"),
    [
        (Expert("range", 3000, 1500, 9900), {0.05: 1500, 0.5: 3000, 0.95: 9900}),
        (Expert("quartiles", 3000, q25=2900, q75=4000), {0.25: 2900, 0.5: 3000, 0.75: 4000}),
        (Expert("one side", 3000, high=6000), {0.05: 1500, 0.95: 6000}),
        (Expert("lone", 1e5), {0.9: 1e5 * math.exp(0.8 * stats.t.ppf(0.9, 4))}),
    ],
)
def test_the_prior_passes_through_the_experts_figures(expert, points):
    found = expert_prior([expert]).quantile(list(points))
    assert found == pytest.approx(list(points.values()), rel=0.005)


def test_a_confident_expert_gets_no_more_weight_than_a_vague_one():
    prior = expert_prior([Expert("a", 1000, 990, 1010), Expert("b", 1e6, 5e5, 4e6)])
    assert prior.cdf(5000) == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize("figures", [(0,), (100, 200, 300), (100, 50, 90), (math.nan,)])
def test_impossible_figures_name_the_expert(figures):
    with pytest.raises(InputError, match="'panel'"):
        Expert("panel", *figures)
