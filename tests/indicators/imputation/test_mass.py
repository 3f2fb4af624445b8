import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from hiddenpop.errors import InputError
from hiddenpop.indicators.imputation.mass import IMPUTATION_METHODS, mass_impute

COVARIATES = ["age", "town"]
AMONG = {"suppressed": "on_art", "on_art": "hiv"}
every_method = pytest.mark.parametrize("method", IMPUTATION_METHODS)


def people(n, rng, *, older=0.0):
    age, town = rng.normal(older, 1, n), rng.choice(3, n, p=[0.5, 0.3, 0.2])
    shared = rng.normal(size=n)
    hiv = rng.random(n) < special.expit(age + shared - 0.3)
    on_art = pd.Series(rng.random(n) < special.expit(0.5 + age), dtype="boolean").where(hiv)
    spent = np.where(rng.random(n) < special.expit(age), rng.exponential(np.exp(0.3 * age)), 0)
    work = np.argmax(rng.gumbel(size=(3, n)) + np.array([0 * age, age, town == 1]), axis=0)
    return pd.DataFrame(
        {
            "age": 30 + 5 * age,
            "town": pd.Categorical.from_codes(town, ["north", "east", "south"]),
            "indicator:suppressed": pd.Series(rng.random(n) < 0.8, dtype="boolean").where(
                on_art.fillna(False)
            ),
            "indicator:on_art": on_art,
            "indicator:hiv": pd.array(hiv, dtype="boolean"),
            "indicator:score": age + shared,
            "indicator:spent": spent,
            "indicator:work": pd.Categorical.from_codes(work, ["none", "street", "bar"]),
            "indicator:school": pd.cut(age + rng.normal(size=n), [-99, -1, 1, 99], labels=[*"abc"]),
        }
    )


def with_gaps(frame, rng, share=0.2):
    return frame.mask(rng.random(frame.shape) < share)


def summary(frame):
    names = ["hiv", "on_art", "suppressed", "score", "spent"]
    means = [frame[f"indicator:{name}"].mean() for name in names]
    shares = [frame[f"indicator:{name}"].value_counts(True, False) for name in ("work", "school")]
    return np.hstack([means, (frame["indicator:spent"] == 0).mean(), *shares])


def impute(sample, reference, **options):
    defaults = {"covariates": COVARIATES, "among": AMONG, "imputations": 3, "rng": 1}
    return mass_impute(sample, reference[COVARIATES], **defaults | options)


@pytest.fixture(scope="module")
def small():
    rng = np.random.default_rng(5)
    return with_gaps(people(150, rng), rng), with_gaps(people(60, rng), rng)


@every_method
def test_every_type_of_outcome_recovers_its_population_value_and_links(method):
    rng = np.random.default_rng(2)
    sample, population = people(8000, rng, older=0.6), people(100_000, rng)
    imputed = impute(sample, population[:8000], method=method)
    assert np.abs(summary(sample) - summary(population)).max() > 0.5
    assert summary(imputed) == pytest.approx(summary(population), abs=0.06)
    links = [each["indicator:score"].corr(each["indicator:hiv"]) for each in (imputed, population)]
    assert links[0] == pytest.approx(links[1], abs=0.04)


def test_gaps_in_a_covariate_are_filled_with_the_outcomes_help():
    rng = np.random.default_rng(3)
    sample, population = people(4000, rng, older=1), people(4000, rng)
    sample["age"] = sample["age"].mask(
        rng.random(4000) < special.expit(sample["indicator:score"] - 1)
    )
    imputed = impute(sample, population)
    assert imputed["indicator:score"].mean() == pytest.approx(0, abs=0.08)


@pytest.mark.parametrize("correlation", [-0.5, 0.3, 0.85])
def test_the_latent_model_keeps_the_link_between_two_yes_or_no_answers(correlation):
    rng = np.random.default_rng(4)
    frame = people(6000, rng)[COVARIATES]
    errors = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 6000).T
    for name, error, cut in zip("ab", errors, (0, 0.7), strict=True):
        frame[f"indicator:{name}"] = pd.array(error + (frame["age"] - 30) / 10 > cut, "boolean")
    imputed = impute(frame, frame, among={}, imputations=10)
    both = [(each["indicator:a"] & each["indicator:b"]).mean() for each in (imputed, frame)]
    assert both[0] == pytest.approx(both[1], abs=0.008)


@given(st.integers(0, 10_000), st.integers(40, 90), st.sampled_from(IMPUTATION_METHODS))
def test_nothing_is_left_missing_but_behind_a_no_in_the_cascade(seed, n, method):
    rng = np.random.default_rng(seed)
    sample, reference = with_gaps(people(n, rng, older=1), rng), with_gaps(people(15, rng), rng)
    imputed = impute(sample, reference, method=method, imputations=1)
    assert imputed.drop(columns=[f"indicator:{name}" for name in AMONG]).notna().all(axis=None)
    for child, parent in AMONG.items():
        asked = imputed[f"indicator:{parent}"].fillna(False)
        assert (imputed[f"indicator:{child}"].notna() == asked).all()
    assert imputed["indicator:spent"].isin([0, *sample["indicator:spent"]]).all()
    given_ages = reference["age"].notna()
    assert imputed["age"][given_ages].equals(reference["age"][given_ages])


@every_method
def test_the_order_of_rows_and_the_scale_of_weights_change_nothing(small, method):
    sample, reference = small
    weights = np.linspace(1, 3, len(reference))
    one = impute(sample, reference, method=method, weights=weights)
    other = impute(sample[::-1], reference[::-1], method=method, weights=7 * weights[::-1])
    other = other.sort_values(["imputation", "row"], ascending=[True, False], ignore_index=True)
    pd.testing.assert_frame_equal(one.iloc[:, 3:], other.iloc[:, 3:])


def test_the_long_form_keeps_its_types_through_parquet(small, tmp_path):
    imputed = impute(*small)
    imputed.to_parquet(tmp_path / "imputed.parquet")
    again = pd.read_parquet(tmp_path / "imputed.parquet")
    assert again[small[0].columns].dtypes.equals(small[0].dtypes)
    assert again.groupby("imputation")["row"].agg(list).tolist() == [list(range(60))] * 3


@every_method
def test_separated_and_constant_outcomes_come_out_right(method):
    frame = people(900, np.random.default_rng(6))[COVARIATES]
    frame["indicator:east"] = (frame["town"] == "east").astype("boolean")
    frame["indicator:never"] = pd.array([False] * 900, "boolean")
    frame["indicator:age"] = frame["age"]
    imputed = impute(frame, frame, method=method, among={}, imputations=10)
    assert (imputed["indicator:east"] == (imputed["town"] == "east")).mean() > 0.98
    assert not imputed["indicator:never"].any()
    assert imputed["indicator:age"].equals(imputed["age"])


def test_matching_draws_from_all_tied_donors():
    towns = pd.DataFrame({"town": pd.Categorical(["a", "b"] * 200)})
    sample = towns.assign(**{"indicator:id": np.arange(400) + 1000.0 * (np.arange(400) % 2) + 1})
    imputed = mass_impute(sample, towns, covariates=["town"], method="pmm", imputations=1, rng=1)
    assert ((imputed["indicator:id"] > 1000) == (imputed["town"] == "b")).all()
    assert imputed["indicator:id"].nunique() > 150


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: f[f["town"] != "east"], {}, "reference has people whose 'town' is east"),
        (lambda f: f.assign(age=np.nan), {}, "Nobody in the convenience sample answered 'age'"),
        (lambda f: f.assign(age=np.inf), {}, "'age' in the convenience sample is infinite"),
        (lambda f: f.astype({"town": str}), {}, "'town' in the convenience sample holds text"),
        (lambda f: f.assign(town=1.0), {}, "'town' is categorical in only one sample"),
        (lambda f: f, {"covariates": ["agee"]}, "Did you mean 'age'"),
        (lambda f: f, {"method": "forrest"}, "Did you mean 'forest'"),
        (lambda f: f, {"imputations": 0}, "`imputations` is 0"),
        (lambda f: f, {"weights": -np.ones(60)}, "one weight a row"),
        (lambda f: f, {"among": {"hiv": "score"}}, "'score', which must be a yes-or-no"),
        (lambda f: f, {"among": AMONG | {"hiv": "suppressed"}}, "runs in a circle"),
    ],
)
def test_mistakes_are_named(small, change, options, message):
    with pytest.raises(InputError, match=message):
        impute(change(small[0]), small[1], **options)
