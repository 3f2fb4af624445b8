import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats

from hiddenpop.errors import InputError
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.outside import outside_evidence
from hiddenpop.triangulate.consensus import consensus
from hiddenpop.triangulate.experts import Expert
from hiddenpop.triangulate.pooling import Bias

PANEL = [Expert("panel", 2000, 800, 5000)]
POINTS = [0.025, 0.25, 0.5, 0.75, 0.975]
THETA = np.linspace(0, math.log(1e10), 6001)


def normal(size, error=0.15, **fields):
    curve = Likelihood.normal(math.log(size), error)
    return Evidence(**{"method": "other", "likelihood": curve, "estimate": size} | fields)


def levelling_off(**fields):
    x = np.linspace(math.log(300), math.log(1e5), 200)
    curve = Likelihood(x, -30 * (300 / np.exp(x)) ** 2 + 6 * 300 / np.exp(x))
    return Evidence(method="sspse", likelihood=curve, needs_prior=True, seen=300, **fields)


def panel_density(theta):
    """As data that bound the size meet it: with one chance in four that the panel is misled."""
    scale = math.log(2.5) / stats.t.ppf(0.95, 4)
    stated, misled = (stats.t.pdf(theta, 4, math.log(2000), s) for s in (scale, np.hypot(scale, 1)))
    return 0.75 * stated + 0.25 * misled


def taus(scale):
    """Values of τ with their chances: log-normal, with this root mean square."""
    values = np.geomspace(scale / 5, scale * 12, 90)
    return zip(values, stats.norm.pdf(np.log(values / scale), -(0.27**2), 0.27), strict=True)


def assert_matches(found, theta, density):
    """Each percentile is within 1% of the 95% interval's width, in log N."""
    mass = np.cumsum(np.diff(theta) * (density[1:] + density[:-1]))
    expected = np.interp(POINTS, mass / mass[-1], theta[1:])
    tolerance = 0.01 * (expected[-1] - expected[0])
    assert np.log(found.distribution.quantile(POINTS)) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(
    ("sizes", "errors", "correlation"),
    [
        ([1500], [0.2], 0),
        ([1500], [1e-4], 0),
        ([1500, 1503, 1499, 1501], [0.002] * 4, 0),
        ([900, 3000], [0.001, 2.0], 0),
        ([300, 300_000], [0.05, 0.05], 0),
        (np.geomspace(500, 9000, 12), [0.1] * 12, 0),
        ([1200, 2500], [0.3, 0.4], 0.8),
        ([1200, 1400], [0.3, 0.1], -0.6),
        ([1200, 1250], [0.03, 0.05], 0.1),
    ],
)
@pytest.mark.parametrize("experts", [PANEL, []])
def test_normal_evidence_matches_brute_force(sizes, errors, correlation, experts):
    evidence = [normal(size, error) for size, error in zip(sizes, errors, strict=True)]
    covariance = np.diag(np.square(errors))
    if correlation:
        covariance[0, 1] = covariance[1, 0] = correlation * errors[0] * errors[1]
        loadings = [(1, 0), (correlation, math.sqrt(1 - correlation**2))]
        evidence = [replace(e, loadings=row) for e, row in zip(evidence, loadings, strict=True)]
    theta = np.union1d(THETA[::3], math.log(sizes[0]) + np.linspace(-0.05, 0.05, 501))
    gaps, density = np.log(sizes) - theta[:, None], np.zeros(len(theta))
    for tau, chance in taus(0.62):
        shared = max(0.3**2 - tau**2, 0) if correlation else 0
        total = covariance + tau**2 * np.eye(len(sizes)) + shared
        squares = (gaps @ np.linalg.inv(total) * gaps).sum(axis=1)
        density += chance * np.exp(-squares / 2) / np.linalg.det(total) ** 0.5
    assert_matches(
        consensus(evidence, experts), theta, density * (panel_density(theta) if experts else 1)
    )


def test_odd_shapes_confidences_and_each_methods_own_spread_match_brute_force():
    x = np.linspace(5, 11, 900)
    two_humps = Likelihood(x, np.logaddexp(-(((x - 7) / 0.1) ** 2), -1 - ((x - 8.5) / 0.2) ** 2))
    evidence = [levelling_off(), Evidence(method="lists", likelihood=two_humps), normal(4000, 0.1)]
    theta, density = np.arange(2, 16, 0.01), 0
    for draw, term in taus(1):
        for each, scale, power in zip(evidence, [0.5, 0.2, 0.5], [1, 1, 0.25], strict=True):
            curve = np.exp(each.likelihood.at(theta))
            term *= (
                ndimage.gaussian_filter1d(curve, 100 * scale * draw, mode="nearest", truncate=9)
                ** power
            )
        density += term
    found = consensus(
        evidence, PANEL, confidence=[None, 100, 50], adults=9000, bias=Bias(0.5, {"lists": 0.2})
    )
    inside = (theta >= math.log(300)) & (theta <= math.log(9000))
    assert_matches(found, theta[inside], (density * panel_density(theta))[inside])


@pytest.mark.parametrize(
    ("entry", "experts"),
    [("own_quadrature", [Expert("a", 3000, q75=4000)]), ("own_quadrature_flat_prior", [])],
)
def test_the_triangulators_example(reference, entry, experts):
    results = json.loads((reference / "expected/triangulator.json").read_text())["results"]
    expected = results[entry]["value"]["quantiles"]
    evidence = [
        outside_evidence("study", *figures, interval_level=0.95, level=0.95)
        for figures in [(2000, 1000, 3000), (2500, 1500, 3500), (1000, 250, 2500)]
    ]
    found = consensus(evidence, experts, confidence=[90, 70, 20], model="triangulator")
    quantiles = found.distribution.quantile([float(point) for point in expected])
    assert quantiles == pytest.approx(list(expected.values()), rel=0.002)


@pytest.mark.parametrize("factor", [1 / 3, 3])
def test_experts_who_are_sure_and_wrong_give_way_to_two_methods(factor):
    sure = [Expert("sure", 1000 * factor, 800 * factor, 1250 * factor)]
    found = consensus([normal(950), normal(1050, method="capture_recapture")], sure)
    assert found.lower < 1000 < found.upper
    assert found.prior.quantile([0.05, 0.95]) / factor == pytest.approx([800, 1250], rel=0.01)


def test_evidence_that_holds_its_whole_error_gets_no_more():
    found = consensus([normal(1500, 0.4, method="mapping", survey="a", whole_error=True)])
    assert (found.lower, found.upper) == pytest.approx(1500 * np.exp([-0.784, 0.784]), rel=0.01)


def test_a_kinds_usual_undercount_is_made_up():
    bias = Bias(shifts={"mapping": math.log(0.5)})
    found = [consensus([normal(1000, kind=kind)], bias=bias) for kind in ("mapping", "multiplier")]
    assert [each.estimate for each in found] == pytest.approx([2000, 1000], rel=0.003)


def test_with_adults_and_no_experts_the_published_shares_are_the_prior():
    found = consensus([levelling_off()], adults=100_000, population_type="fsw")
    assert "published African estimates" in found.note and found.without_experts is None
    # In a town of 100,000 they centre on 1.67%, with a log SD of 0.93.
    prior = stats.t.pdf(THETA, 4, math.log(1670), 0.93)
    inside = (math.log(300) <= THETA) & (math.log(100_000) >= THETA)
    assert_matches(replace(found, distribution=found.prior), THETA[inside], prior[inside])


@pytest.mark.parametrize("options", [{"experts": PANEL}, {"model": "triangulator"}])
def test_the_published_shares_give_way_to_experts_and_to_the_triangulator(options):
    given = [outside_evidence("a", 900, 600, 1400)]
    found = [
        consensus(given, adults=1e7, population_type=name, bias=Bias(), **options).estimate
        for name in ("msm", "other")
    ]
    assert found[0] == pytest.approx(found[1], rel=0.002)


def test_half_confidence_doubles_the_spread():
    found = consensus([normal(1500, 0.2)], confidence=[50], bias=Bias(1e-4))
    assert math.log(found.upper / 1500) == pytest.approx(1.96 * 0.4, rel=0.01)


def test_models_of_one_source_count_once():
    one, other = normal(1000, source="lists"), normal(3000)
    once, thrice = consensus([one, other], PANEL), consensus([one, one, one, other], PANEL)
    assert (thrice.lower, thrice.upper) == pytest.approx((once.lower, once.upper), rel=0.003)
    assert thrice.sources == 2
    assert thrice.contributions[0].without.quantile(0.5) == pytest.approx(
        consensus([other], PANEL).estimate, rel=0.003
    )


def test_loadings_link_only_estimates_from_one_survey():
    plain = [normal(1000, 0.4, survey="a"), normal(1100, 0.4, survey="b")]
    apart = [replace(each, loadings=(1.0,)) for each in plain]
    one_survey, together = ([replace(e, survey="a") for e in pair] for pair in (plain, apart))
    upper = [consensus(e, bias=Bias(0.2)).upper for e in (plain, apart, one_survey, together)]
    assert upper[0] == upper[1] < upper[2] < upper[3]


def test_multipliers_on_a_pool_and_on_its_member_share_a_bias():
    pooled, member = normal(1000, survey="both"), normal(1100, survey="a", pool="both")
    as_one = consensus([pooled, replace(member, survey="both", pool="")], bias=Bias(0.2))
    unrelated = consensus([pooled, replace(member, pool="")], bias=Bias(0.2))
    assert unrelated.upper < consensus([pooled, member], bias=Bias(0.2)).upper == as_one.upper


def test_skewed_multipliers_that_share_a_bias_match_brute_force():
    """The shared bias is integrated out directly here, and by a copula in the model."""
    theta, evidence = np.arange(2, 16, 0.01), []
    for count, yes, n in [(300, 8, 60), (500, 30, 120)]:
        x = np.linspace(math.log(count) + 1e-3, 14, 2000)
        curve = Likelihood(x, stats.binom.logpmf(yes, n, count / np.exp(x)))
        evidence.append(Evidence(method="multiplier", survey="a", likelihood=curve))

    def convolved(values, spread):
        return ndimage.gaussian_filter1d(values, 100 * spread + 1e-9, mode="nearest", truncate=9)

    density = 0
    for tau, chance in taus(0.25):
        first, second = (convolved(np.exp(each.likelihood.at(theta)), tau) for each in evidence)
        shared = math.sqrt(max(0.3**2 - tau**2, 0))
        density += chance * convolved(first * second, shared)
    assert_matches(
        consensus(evidence, PANEL, bias=Bias(0.25)), theta, density * panel_density(theta)
    )


def test_no_number_of_agreeing_multipliers_from_one_survey_removes_their_shared_bias():
    agreeing = [normal(1000, 0.05, method="multiplier", survey="a")] * 8
    found = consensus(agreeing, bias=Bias(0.1))
    assert math.log(found.upper / 1000) == pytest.approx(1.96 * 0.3, rel=0.03)


def test_estimates_outside_the_bounds_are_excluded_and_the_consensus_stays_inside():
    evidence = [normal(200), normal(320, seen=300), normal(9000)]
    found = consensus(evidence, PANEL, confidence=[100, None, 100], adults=5000)
    assert [each.weight for each in found.contributions] == [0, 1, 0]
    assert "seen" in found.contributions[0].excluded and "adults" in found.contributions[2].excluded
    assert found.distribution.quantile([0, 1]) == pytest.approx([300, 5000])


def test_a_programme_count_flags_but_does_not_bound():
    found = consensus([normal(500), normal(520), normal(1000, 0.5, programme_count=900)])
    assert [bool(each.flags) for each in found.contributions] == [True, True, False]
    assert found.estimate < 900 and found.flags


def test_evidence_that_does_not_count_waits_for_a_decision():
    crowd = normal(9000, counts=False)
    alone = consensus([crowd], PANEL)
    assert alone.estimate == pytest.approx(2000, rel=0.002) and "opinion alone" in alone.note
    decided = consensus([crowd], PANEL, confidence=[100])
    assert decided.estimate > 4000 and "single estimate" in decided.note


@pytest.mark.parametrize(
    ("evidence", "adults", "reason"),
    [
        ([], None, "no estimate has weight"),
        ([Evidence(method="multiplier")], None, "no estimate has weight"),
        ([levelling_off()], 50_000, "only a lower bound"),
        ([normal(500, seen=300)], 250, "Check the number of adults"),
    ],
)
def test_no_consensus_says_why(evidence, adults, reason):
    found = consensus(evidence, adults=adults)
    assert found.distribution is None and math.isnan(found.estimate)
    assert reason in found.note and len(found.contributions) == len(evidence)


def test_the_workings_match_fitting_again():
    evidence = [normal(1000, 0.1), normal(2500, 0.6), levelling_off()]
    experts = [*PANEL, Expert("other", 900)]
    found = consensus(evidence, experts)
    for shown, again in [
        (found.contributions[0].without, consensus(evidence[1:], experts)),
        (found.by_expert[1], consensus(evidence, experts[1:])),
        (found.without_experts, consensus(evidence)),
        (found.distribution, consensus(evidence, experts, explain=False)),
    ]:
        assert shown.quantile(POINTS) == pytest.approx(
            again.distribution.quantile(POINTS), rel=0.01
        )
    assert found.contributions[0].influence > found.contributions[1].influence > 0


def test_conflicts_name_who_is_higher():
    assert consensus([normal(1800), normal(2300), levelling_off()], PANEL).conflicts == ()
    [clash] = consensus([normal(1000, label="low"), normal(4000, label="high")], PANEL).conflicts
    assert clash.index("'high' points to a larger") < clash.index("'low'")
    [clash] = consensus([normal(20_000), normal(21_000)], PANEL).conflicts
    assert "larger population than the experts" in clash
    [clash] = consensus([normal(20_000)], [*PANEL, Expert("b", 20_000, 9000, 50_000)]).conflicts
    assert "experts disagree" in clash


@pytest.mark.parametrize(
    "options",
    [{"confidence": [101]}, {"confidence": []}, {"model": "mean"}, {"population_type": "all"}],
)
def test_mistaken_options_are_refused(options):
    with pytest.raises(InputError):
        consensus([normal(1000)], **options)


def test_too_many_estimates_are_refused():
    with pytest.raises(InputError, match="at most 60"):
        consensus([normal(1000)] * 61)


@given(
    st.lists(
        st.tuples(
            st.floats(0, 20),
            st.floats(-11, 1.5),
            st.just(0) | st.integers(2, 100),
            st.integers(0, 900),
        ),
        max_size=5,
    ),
    st.sampled_from(["bias", "triangulator"]),
)
def test_any_evidence_in_any_order_gives_one_finite_answer_within_the_bounds(rows, model):
    evidence = [
        normal(
            math.exp(x),
            math.exp(s),
            seen=seen,
            lower=math.exp(x - 2 * math.exp(s)),
            upper=math.exp(x + 2 * math.exp(s)),
            loadings=(1.0,),
        )
        for x, s, _, seen in rows
    ]
    confidence = [row[2] for row in rows]
    found, backwards = (
        consensus(evidence[::step], PANEL, confidence=confidence[::step], adults=1e7, model=model)
        for step in (1, -1)
    )
    assert max([1, *(row[3] for row in rows)]) <= found.lower < found.estimate < found.upper <= 1e7
    assert backwards.estimate == pytest.approx(found.estimate)


def test_adults_below_every_estimate_are_named_and_not_taken_for_the_size():
    found = [outside_evidence("a", 1500, 1200, 1900), outside_evidence("b", 1800, 1300, 2400)]
    above, below = (consensus(found, [Expert("A", median)], adults=900) for median in (2000, 500))
    assert math.isnan(above.estimate)
    assert "adults are fewer than every estimate" in above.note
    assert "adults are fewer than every estimate" in below.flags[-1]
    assert consensus(found, [Expert("A", 500)], adults=1600).flags == ()
