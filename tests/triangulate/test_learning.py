import numpy as np
import pytest

from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.triangulate.consensus import consensus
from hiddenpop.triangulate.learning import learn_bias
from hiddenpop.triangulate.pooling import Bias
from hiddenpop.triangulate.weighing import Inputs


def study(count, scales, seed=1):
    """Simulated targets that follow the model, with two estimates of each kind."""
    rng = np.random.default_rng(seed)
    return [
        Inputs(
            [
                Evidence(
                    method=method,
                    likelihood=Likelihood.normal(rng.normal(9, np.hypot(0.1, scale * draw)), 0.1),
                )
                for method, scale in [*scales.items()] * 2
            ]
        )
        for draw in rng.normal(size=count)
    ]


def test_each_kinds_own_spread_is_recovered():
    scales = {"multiplier": 0.8, "capture_recapture": 0.2}
    learnt = learn_bias(study(80, scales))
    assert learnt.overall.by_method == pytest.approx(scales, rel=0.3)
    assert 0.2 < learnt.overall.of("scale_up") < 0.8


def test_a_targets_own_data_play_no_part_in_its_spread():
    targets = [*study(4, {"multiplier": 0.1}), *study(1, {"multiplier": 3, "other": 3})]
    learnt, others = learn_bias(targets), learn_bias(targets[:-1]).overall
    assert learnt.for_target[-1].scale == pytest.approx(others.scale)
    assert learnt.for_target[-1].scale < learnt.for_target[0].scale


def test_with_nothing_to_learn_from_the_default_stands():
    [pair] = study(1, {"multiplier": 0.1})
    learnt = learn_bias(
        [pair, Inputs(pair.evidence[:1]), Inputs(pair.evidence, confidence=[0, 90])]
    )
    assert (learnt.informative, learnt.for_target[0]) == (1, Bias())
    assert learn_bias([]).overall == Bias()


def test_vague_evidence_leaves_the_spread_near_its_default():
    vague = Inputs([Evidence(method="other", likelihood=Likelihood.normal(11, 30))] * 2)
    assert learn_bias([vague]).overall.of("other") == pytest.approx(0.5, abs=0.05)


def narrowing(kinds):
    """The width with the spread learnt from 15 targets that agree, over the default's."""
    rng = np.random.default_rng(1)
    targets = [
        [
            Evidence(
                method=kind, survey=survey, likelihood=Likelihood.normal(rng.normal(9, 0.1), 0.1)
            )
            for kind, survey in kinds
        ]
        for _ in range(15)
    ]
    learnt = learn_bias([Inputs(evidence) for evidence in targets]).for_target[0]
    found = [consensus(targets[0], bias=bias) for bias in (learnt, Bias())]
    return np.divide(*(np.log(each.upper / each.lower) for each in found))


def test_agreement_narrows_intervals_between_kinds_but_not_within_one_surveys_multipliers():
    assert narrowing([("multiplier", "a"), ("multiplier", "a")]) > 0.9
    assert narrowing([("multiplier", "a"), ("capture_recapture", ""), ("other", "")]) < 0.8
