import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hiddenpop import Evidence, Likelihood, capture_recapture
from hiddenpop.size.captures.error import ListError, with_error
from hiddenpop.size.captures.table import membership


def default(counts, **options):
    cells = membership(len(counts).bit_length())[1:]
    return capture_recapture(cells, counts, latent_class=False, **options).evidence[0]


def test_intervals_hold_real_totals_without_being_needlessly_wide(reference):
    folder = reference / "data/captures/known"
    known = pd.read_csv(folder / "truth.csv")
    tables = (pd.read_csv(folder / file) for file in known.file)
    found = [capture_recapture(t.iloc[:, :-1], t["count"], latent_class=False) for t in tables]
    lower, upper = np.log([(one.evidence[0].lower, one.evidence[0].upper) for one in found]).T
    miss = np.abs(np.log(known.truth) - np.log(known.truth).clip(lower, upper))
    assert (miss == 0).mean() >= 0.9
    assert (miss[known.lists == 2] == 0).all()
    assert (upper - lower + 40 * miss).mean() <= 2


@pytest.mark.parametrize("seen", [1, 900])
def test_normal_errors_add_and_no_size_is_below_the_people_seen(seen):
    curve = Likelihood.normal(np.log(1000), 0.3)
    plain = Evidence(method="m", likelihood=curve, estimate=1e3, lower=999, upper=1001, seen=seen)
    found = with_error(plain, ListError(shortfall=0.2, spread=0.4), 0.9)
    centre = np.log(1000) + 0.2
    expected = stats.truncnorm((np.log(seen) - centre) / 0.5, np.inf, centre, 0.5)
    assert np.log([found.lower, found.upper]) == pytest.approx(expected.interval(0.9), abs=2e-3)
    assert found.likelihood.at(centre + 1) == pytest.approx(-2, abs=0.01)
    assert (found.estimate, found.sampling_interval) == (1000, (999, 1001))


def test_only_the_default_holds_the_whole_error():
    found = capture_recapture(membership(3)[1:], [500, 300, 90, 100, 20, 10, 8], latent_class=False)
    assert [one.whole_error for one in found.evidence] == [True, False, False, False]
    assert not default([120, 80, 0]).whole_error


def test_no_length_of_two_lists_removes_the_error_of_their_dependence():
    found = default([400_000, 400_000, 100_000])
    assert found.sampling_upper < 1.01 * found.estimate
    assert found.upper > 2 * found.estimate


@given(
    st.sampled_from([3, 7]).flatmap(
        lambda n: st.lists(st.sampled_from([0, 1, 3, 40, 10**6]), min_size=n, max_size=n)
    ),
    st.sampled_from([0.5, 0.95, 0.999]),
)
def test_the_interval_holds_the_sampling_interval_at_any_level(counts, level):
    found = default(counts, level=level)
    lower, upper = found.sampling_interval
    assert found.whole_error == (found.estimate > 0)
    if found.whole_error:
        assert found.seen * (1 - 1e-9) <= found.lower <= lower <= upper <= found.upper
