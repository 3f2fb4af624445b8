"""From a study's files to weighted samples and regressions, without the workflow."""

import json

import numpy as np
import pandas as pd
import pytest

from hiddenpop.commands.check_samples import check_samples
from hiddenpop.errors import InputError, Problems
from hiddenpop.indicators.weighted import sample_tables
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.simulate.household import simulate_adults, simulate_household_survey
from hiddenpop.steps.load import load_study
from hiddenpop.steps.regression import jobs as regressions
from hiddenpop.steps.regression.work import fit
from hiddenpop.steps.samples.build import build_sample
from hiddenpop.steps.samples.recipes import sample_recipe

SCHOOLS = "indicators: {api00: {column: api00, mean: true}, met: {column: sch.wide, positive: Yes}}"
CLUSTERED = "weight: pw, cluster: dnum, fpc: fpc"
MARGINS = "stype: {e: 4421, H: 755, M: 1018}, sch.wide: {No: 1072, Yes: 5122}"
SMOKES = "indicators: {smokes: {column: smokes, positive: true}}"


class Built:
    """A study whose surveys have been read."""

    def __init__(self, root):
        self.study = study = load_study(root)
        self.people = {
            row.survey: ingest_survey(
                root, row, study.layout(row), study.extra_variables(row)
            ).respondents
            for row in study.surveys
        }

    def sample(self, name="s"):
        return build_sample(as_told(sample_recipe(self.study, name)), self.people.get)

    def tables(self, name="s"):
        loaded = self.sample(name)
        return sample_tables(loaded.sample, loaded.respondents)

    def estimates(self, name="s"):
        return self.tables(name)["indicators"].query("by.isna()").set_index("indicator")

    def regression(self, name="r"):
        [job] = (as_told(job) for job in regressions.jobs(self.study, ()) if job.name == name)
        return fit(job, build_sample(job.sample, self.people.get))["regressions"]


def as_told(told):
    return type(told)(**json.loads(json.dumps(told.model_dump(mode="json"), sort_keys=True)))


@pytest.fixture
def build(tmp_path, write_study):
    """Each survey is a data frame, and all have the one layout."""

    def run(layout, settings="", design="probability", files=(), **surveys):
        rows = "".join(f"{name},{name}.csv,one,Adults,{name}\n" for name in surveys)
        given = {
            "config/config.yaml": f"layouts:\n  one: {{design: {design}, {layout}}}\n{settings}",
            "config/surveys.csv": "survey,file,layout,population,area\n" + rows,
            **{f"{name}.csv": frame for name, frame in surveys.items()},
        }
        return Built(write_study(tmp_path, given | dict(files)))

    return run


@pytest.fixture(scope="module")
def public(reference):
    return lambda name: pd.read_csv(reference / f"data/surveys/{name}.csv")


@pytest.fixture(scope="module")
def in_r(reference):
    files = (reference / f"expected/{name}.json" for name in ("survey_design", "outcome_based"))
    results = (json.loads(file.read_text())["results"] for file in files)
    return {name: entry.get("value") for each in results for name, entry in each.items()}


@pytest.fixture(scope="module")
def adults():
    return simulate_adults(rng=3, strata=8, clusters=40, cluster_size=50)


@pytest.mark.parametrize(
    ("data", "layout", "entry"),
    [
        ("apistrat", "weight: pw, strata: stype, fpc: fpc", "strat_fpc.mean"),
        ("apistrat", "strata: stype, fpc: fpc", "strat_fpc.mean"),
        ("apistrat", "weight: pw, strata: stype, cluster: dnum", "stratclus_nofpc.mean"),
        ("apiclus1", CLUSTERED, "clus_fpc.mean"),
        (
            "apiclus1",
            CLUSTERED + ", calibration: {margins: {sch.wide: {No: 1072, Yes: 5122}}}",
            "clus_fpc.poststratify",
        ),
        (
            "apiclus1",
            f"{CLUSTERED}, calibration: {{margins: {{{MARGINS}}}}}",
            "clus_fpc.calibrate_raking_margins",
        ),
    ],
)
def test_a_layout_gives_the_mean_and_error_that_r_does(build, public, in_r, data, layout, entry):
    ours = build(f"{layout}, {SCHOOLS}", s=public(data)).estimates().loc["api00"]
    theirs = in_r[entry].get("mean_api00", in_r[entry])
    assert ours["estimate"] == pytest.approx(theirs["est"]["api00"], rel=1e-6)
    assert ours["se"] == pytest.approx(theirs["se"]["api00"], rel=1e-6)


def test_a_group_and_a_domain_both_give_rs_interval_for_a_subset(build, public, in_r):
    schools, theirs = public("apiclus1"), in_r["clus_fpc.domain_ciprop"]
    groups = build(f"{CLUSTERED}, {SCHOOLS}, by: awards", s=schools).tables()["indicators"]
    domain = build(f"{CLUSTERED}, {SCHOOLS}, domain: {{column: awards, positive: No}}", s=schools)
    group = groups.set_index(["indicator", "group"]).loc["met", "No"]
    for ours in (group, domain.estimates().loc["met"]):
        assert ours["n"] == (schools["awards"] == "No").sum()
        assert [ours["lower"], ours["upper"]] == pytest.approx(theirs["ci"], rel=1e-6)


def test_each_share_gets_rs_test_against_each_group(build, public, in_r):
    tables = build(f"{CLUSTERED}, {SCHOOLS}, by: stype", s=public("apiclus1")).tables()
    [ours] = tables["associations"].itertuples()
    assert ours.p_value == pytest.approx(in_r["clus_fpc.chisq_F"]["p"], rel=1e-6)


def test_supplied_replicate_weights_give_rs_jackknife(build, public, in_r):
    schools = public("apiclus1")
    for place, district in enumerate(schools["dnum"].unique(), start=1):
        schools[f"rw{place}"] = schools["pw"] * (schools["dnum"] != district) * 15 / 14
    layout = f"weight: pw, replicates: {{columns: rw1..rw15, kind: jk1}}, {SCHOOLS}"
    se = build(layout, s=schools).estimates().loc["api00", "se"]
    assert se == pytest.approx(in_r["clus_nofpc.jackknife_mse_TRUE"]["se"], rel=1e-6)


def test_weighting_classes_make_up_for_nonrespondents_who_are_then_not_counted(build, adults):
    survey = simulate_household_survey(adults, rng=1, response_rate=0.6)
    response = "nonresponse: {responded: responded, covariates: [sex, age_group], classes: yes}"
    ours = build(f"weight: weight, {response}, {SMOKES}", s=survey).sample()
    classes = survey.groupby(["sex", "age_group"])
    rate = classes["weight"].transform(
        lambda w: np.average(survey["responded"][w.index], weights=w)
    )
    weights = (survey["weight"] / rate)[survey["responded"]]
    assert np.sort(ours.sample.weights) == pytest.approx(np.sort(weights))
    assert ours.respondents["indicator:smokes"].notna().all()


def test_crossed_margins_are_met_and_trimming_holds_its_cap(build, adults):
    survey = simulate_household_survey(adults, rng=1)
    counts = adults.groupby(["sex", "age_group"]).size()
    cells = ", ".join(f"{sex} * {age}: {count}" for (sex, age), count in counts.items())
    layout = f"weight: weight, calibration: {{margins: {{sex * age_group: {{{cells}}}}}}}"
    ours = build(layout, s=survey).sample()
    cell = [ours.respondents[key] for key in ("margin:sex", "margin:age_group")]
    assert pd.Series(ours.sample.weights).groupby(cell).sum().tolist() == pytest.approx([*counts])
    trimmed = build(layout + ", trim: {cap: 1.5}", s=survey).sample().sample.weights
    assert trimmed.max() == pytest.approx(1.5 * len(adults) / len(survey))


@pytest.mark.parametrize(
    ("layout", "change", "words"),
    [
        (
            "calibration: {margins: {sex: {female: 50, male: 49, other: 1}}}",
            {},
            "'layouts.one', for s: Nobody in the sample has sex=other",
        ),
        ("weight: weight", {"weight": -2}, r"s.csv: Column 'weight' cannot be negative.*row 2\b"),
        (
            "weight: weight, strata: stratum",
            {"stratum": None},
            r"Column 'stratum' is blank.*row 2\b",
        ),
        ("calibration: {margins: {sex: {female: 1, male: 1}}}", {"sex": None}, "'sex' is blank"),
    ],
)
def test_a_mistake_in_a_design_names_the_column(build, adults, layout, change, words):
    survey = simulate_household_survey(adults, rng=1)
    for column, value in change.items():
        survey[column] = survey[column].mask(survey.index == 0, value)
    with pytest.raises(InputError, match=words):
        build(layout, s=survey).sample()


def test_check_names_a_stratum_with_one_cluster_and_perfect_separation(build, adults):
    survey = simulate_household_survey(adults, rng=1)
    survey.loc[survey["region"] == "west", ["stratum", "psu", "smokes"]] = 99, 1, False
    regression = "regressions: {r: {survey: s, outcome: smokes, covariates: region}}"
    built = build(f"strata: stratum, cluster: psu, trim: {{}}, {SMOKES}", regression, s=survey)
    problems = Problems()
    [(_, warning)] = check_samples(built.study, built.people, problems)
    assert "one cluster each" in warning and ": 99." in warning
    assert "'regressions.r': Among those with region=west" in problems[0]


def test_overlapping_frames_count_people_in_both_once(build, adults):
    """Censuses of both frames must give the population's own mean."""
    adults = adults.assign(both=adults["landline"] & adults["mobile"])
    frames = {name: adults[adults[name]] for name in ("landline", "mobile")}
    built = build(SMOKES, "pools: {p: {surveys: [landline, mobile], overlap: both}}", **frames)
    assert built.estimates("p").loc["smokes", "estimate"] == pytest.approx(adults["smokes"].mean())


def test_a_pool_joins_categories_that_its_surveys_spell_or_hold_differently(build):
    first = pd.DataFrame({"job": ["Farm"] * 6 + ["Shop"] * 2})
    second = pd.DataFrame({"job": ["shop"] * 4 + ["taxi"] * 4})
    pool = "pools: {p: {surveys: [a, b], factors: {a: 3, b: 1}}}"
    shares = build("indicators: {job: {column: job}}", pool, a=first, b=second).estimates("p")
    assert dict(shares[["category", "estimate"]].to_numpy()) == pytest.approx(
        {"Farm": 9 / 16, "Shop": 5 / 16, "taxi": 2 / 16}
    )


def test_rds_surveys_of_two_towns_count_by_the_experts_sizes(build, two_towns):
    built = build(
        "id: pid, recruiter: recruiter_id, degree: network_size, missing: {network_size: 999}, "
        "indicators: {hiv: {column: hiv_result, positive: Positive}}",
        "pools: {p: {surveys: [north, south]}}\n"
        "regressions: {r: {survey: p, outcome: hiv, covariates: [age, gender]}}",
        design="rds",
        files={
            "config/experts.csv": "population,area,expert,median\n"
            "Adults,north,A,900\nAdults,south,A,300\n"
        },
        **{name: two_towns[f"data/raw/{name}.csv"] for name in ("north", "south")},
    )
    north, south, both = (built.estimates(name).loc["hiv"] for name in ("north", "south", "p"))
    assert both["estimate"] == pytest.approx(0.75 * north["estimate"] + 0.25 * south["estimate"])
    assert both["se"] == pytest.approx(np.hypot(0.75 * north["se"], 0.25 * south["se"]), rel=0.02)
    assert (built.regression()["se"] > 0).all()


@pytest.fixture
def relapses(public):
    cohort = public("nwtco")
    histology = cohort["histol"].map({1: "favourable", 2: "unfavourable"})
    return cohort.assign(histology=histology, years=cohort["age"] / 12)[cohort["sampled"]]


@pytest.mark.parametrize(("method", "entry"), [("wesml", "wesml_stratified"), ("naive", "naive")])
def test_a_case_control_study_matches_r(build, relapses, in_r, method, entry):
    ours = build(
        "outcome: rel, population_counts: {0: 3457, 1: 571}",
        "regressions: {r: {survey: s, outcome: rel, covariates: [histology, stage, years], "
        "categorical: stage}}",
        design="outcome_based",
        s=relapses,
    ).regression()
    ours = ours[ours["method"] == method]
    assert ours["term"].tolist()[:3] == ["intercept", "histology=unfavourable", "stage=2"]
    assert ours["estimate"].tolist() == pytest.approx([*in_r[entry]["coef"].values()], abs=1e-4)
    assert ours["se"].tolist() == pytest.approx([*in_r[entry]["se"].values()], abs=1e-4)


def test_cases_are_compared_with_controls_and_two_phases_widen_the_intercept(build, relapses, in_r):
    model = "survey: s, outcome: arm, covariates: [histology, stage, years], categorical: stage"
    built = build(
        "outcome: arm, population_counts: {Control: 3457, Case: 571}",
        f"regressions: {{r: {{{model}}}, cohort: {{{model}, two_phase: yes}}}}",
        design="outcome_based",
        s=relapses.assign(arm=np.where(relapses["rel"], "case", "control")),
    )
    one, two = (built.regression(r).query("method == 'wesml'").iloc[0] for r in ("r", "cohort"))
    assert one["estimate"] == pytest.approx(in_r["wesml_stratified"]["coef"]["(Intercept)"])
    assert one["se"] < two["se"] == pytest.approx(in_r["wesml_twophase"]["se"]["(Intercept)"], 0.01)


def test_an_enriched_samples_share_of_cases_has_its_random_parts_error(build):
    people = pd.DataFrame({"ill": [0] * 360 + [1] * 140, "random": [1] * 400 + [0] * 100})
    layout = "outcome: ill, random_part: random, indicators: {ill: {column: ill, positive: 1}}"
    share = build(layout, design="outcome_based", s=people).estimates().loc["ill"]
    assert [share["estimate"], share["se"]] == pytest.approx([0.1, np.sqrt(0.1 * 0.9 / 400)])


def test_a_rare_first_category_is_not_the_baseline_and_a_chosen_one_is(build, adults):
    survey = simulate_household_survey(adults, rng=1).astype({"region": "str"})
    survey.loc[:2, "region"] = "abroad"
    model = "survey: s, outcome: wellbeing, covariates: [region, age]"
    settings = f"regressions: {{r: {{{model}}}, w: {{{model}, baseline: {{region: West}}}}}}"
    built = build("weight: weight", settings, s=survey)
    terms = built.regression().set_index("term")
    assert set(terms["baseline"].dropna()) == {"east"}
    assert terms.index[terms["fewest"] < 5].tolist() == ["region=abroad"]
    west = built.regression("w").set_index("term").loc["region=east", "estimate"]
    assert west == pytest.approx(-terms.loc["region=west", "estimate"])


def test_a_stray_word_among_many_numbers_is_a_mistake_and_not_a_category(build, adults):
    survey = simulate_household_survey(adults, rng=1).astype({"age": object})
    survey.loc[0, "age"] = "refused"
    with pytest.raises(InputError, match="'age' should hold numbers, but has 'refused'"):
        build("", "regressions: {r: {survey: s, outcome: wellbeing, covariates: age}}", s=survey)


def test_codes_with_labels_or_with_a_little_text_are_categories(build, tmp_path):
    people = pd.DataFrame(
        {"y": np.arange(60.0), "stage": [1, 2] * 30, "kids": ["0", "1", "2+"] * 20}
    )
    people.to_stata(tmp_path / "s.dta", value_labels={"stage": {1: "early", 2: "late"}})
    built = build(
        "",
        "regressions: {r: {survey: s, outcome: y, covariates: [stage, kids]}}",
        files={"config/surveys.csv": "survey,file,layout\ns,s.dta,one\n"},
    )
    assert built.regression()["term"].tolist() == ["intercept", "stage=late", "kids=1", "kids=2+"]
