"""Bias, error and coverage of survey estimators: `python -m benchmarks.calibration_surveys [N]`."""

import sys
from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.common import print_table
from hiddenpop.indicators.association import rao_scott
from hiddenpop.indicators.means import domain_means, share_interval
from hiddenpop.indicators.regression.design import design_regression
from hiddenpop.indicators.regression.outcome_based import outcome_based_regression
from hiddenpop.simulate.household import simulate_adults, simulate_household_survey
from hiddenpop.simulate.outcome_based import simulate_cohort, simulate_outcome_sample
from hiddenpop.weights.adjustments import adjust_for_nonresponse
from hiddenpop.weights.margins import rake
from hiddenpop.weights.pooling import pool
from hiddenpop.weights.probability import probability_sample

SEED = 20


def summary(draws, truth):
    """From rows of estimate, lower and upper. Coverage is among the intervals given."""
    estimate, lower, upper = np.transpose(draws)
    given = ~np.isnan(lower)
    return {
        "bias": np.nanmean(estimate) - truth,
        "RMSE": np.nanmean((estimate - truth) ** 2) ** 0.5,
        "coverage %": 100 * ((lower <= truth) & (truth <= upper))[given].mean(),
        "median width": np.nanmedian(upper - lower),
        "no interval": int((~given).sum()),
    }


def design(survey):
    sizes = [survey["stratum_size"], survey["cluster_size"]]
    return probability_sample(
        survey["weight"], strata=survey["stratum"], clusters=survey["psu"], population_sizes=sizes
    )


def smoking(sample, survey, among=None):
    values = survey[["smokes"]].to_numpy(float, na_value=np.nan)
    domains = np.zeros(len(survey), int) if among is None else survey[among].to_numpy(int) - 1
    means = domain_means(sample, values, domains, 1)
    freedom = sample.degrees_of_freedom
    ends = share_interval(
        means.estimate, means.se, means.effective_n, level=0.95, degrees_of_freedom=freedom
    )
    return np.ravel([means.estimate, *ends])


def shares(replicates, rng):
    adults = simulate_adults(rng=rng, cluster_size=40)
    margins = {name: adults[name].value_counts().to_dict() for name in ("sex", "age_group")}
    draws, of_members = defaultdict(list), defaultdict(list)
    for _ in range(replicates):
        first, second = (simulate_household_survey(adults, rng=rng, clusters=n) for n in (5, 8))
        both = pd.concat([first, second])
        years = {"Year 1, n = 900": design(first), "Year 2, n = 1,440": design(second)}
        years["Pool of the two"] = pool(years)
        for (name, sample), survey in zip(years.items(), (first, second, both), strict=True):
            draws[name].append(smoking(sample, survey))
            of_members[f"{name}: the 6% who are members"].append(smoking(sample, survey, "member"))
        kept = first.groupby("stratum")["psu"].transform(lambda psu: rng.choice(psu.unique()))
        alone = first[(first["stratum"] > 3) | (first["psu"] == kept)]
        alone = alone.assign(weight=alone["weight"] * np.where(alone["stratum"] > 3, 1, 5))
        draws["Three strata of one cluster"].append(smoking(design(alone), alone))

        survey = simulate_household_survey(adults, rng=rng, clusters=10, response_rate=0.5)
        selected = design(survey)
        modelled = adjust_for_nonresponse(selected, survey["responded"], survey[["age", "sex"]])
        draws["Half respond: unadjusted"].append(smoking(selected, survey))
        draws["Half respond: response model"].append(smoking(modelled, survey))
        draws["Half respond: model and raking"].append(
            smoking(rake(modelled, survey, margins), survey)
        )
    truths = adults["smokes"].mean(), adults["smokes"][adults["member"]].mean()
    table = [
        {"design": name} | summary(each, truth)
        for group, truth in zip((draws, of_members), truths, strict=True)
        for name, each in group.items()
    ]
    print_table(f"The share who smoke ({truths[0]:.3f}; members {truths[1]:.3f})", table)


def clustered(count, rng):
    """Unequal clusters, with effects of their own and a covariate that they partly share."""
    psu = np.repeat(np.arange(count), np.rint(np.geomspace(15, 120, count)).astype(int))

    def shared(share):
        return share**0.5 * rng.normal(size=count)[psu] + (1 - share) ** 0.5 * rng.normal(
            size=len(psu)
        )

    x, error = shared(0.6), shared(0.15)
    frame = pd.DataFrame({"x": x, "linear": 0.5 * x + error, "other": shared(0.4)})
    frame["logit"] = 0.5 * x - 0.5 + special.logit(special.ndtr(error)) > 0
    return probability_sample(rng.lognormal(0, 0.3, len(psu)), clusters=psu), frame


def few_clusters(replicates, rng):
    table, tests = [], []
    for count in (6, 12, 30):
        draws, p_values = defaultdict(list), []
        for _ in range(replicates):
            sample, frame = clustered(count, rng)
            for model in ("linear", "logit"):
                for name, few in {"Student's t": 0, "wild bootstrap": 50}.items():
                    fit = design_regression(sample, frame, model, ["x"], few_clusters=few, rng=rng)
                    draws[model, name].append(fit.loc[1, ["estimate", "lower", "upper"]].tolist())
            thirds = np.digitize(frame["other"], [-0.4, 0.4])
            p_values.append(rao_scott(sample, frame["logit"], thirds).p_value)
        for (model, name), each in draws.items():
            table.append({"clusters": count, "model": model, "interval": name} | summary(each, 0.5))
        tests.append({"clusters": count, "rejected %": 100 * np.mean(np.less(p_values, 0.05))})
    print_table("A slope of 0.5 with few clusters", table)
    print_table("Rao-Scott tests of a true independence, at 5%", tests)


def outcome_based(replicates, rng):
    logit, probit = (-3.0, 0.8, 0.5), (-1.9, 0.5, 0.4)
    enriched = {"by_outcome": {1: 150}, "at_random": 600}
    studies = {
        "Case-control logit": ("logit", logit, {"by_outcome": {0: 250, 1: 250}}),
        "Stratified logit": ("logit", logit, {"by_outcome": {0: 125, 1: 125}, "strata": "site"}),
        "Enriched probit": ("probit", probit, enriched),
        "Enriched probit, shares unknown": ("probit", probit, enriched),
    }
    table = []
    for name, (link, truth, plan) in studies.items():
        fits = []
        for _ in range(replicates):
            cohort = simulate_cohort(6_000, rng=rng, link=link, coefficients=[truth])
            sample = simulate_outcome_sample(cohort, rng=rng, **plan)
            known = {"population_counts": cohort["outcome"].value_counts().to_dict()}
            if "strata" in plan:
                by_site = cohort.groupby("site")["outcome"].value_counts().unstack()
                known = {"population_counts": by_site.to_dict("index"), "strata": "site"}
            elif "unknown" in name:
                known = {"random_part": "random"}
            fits.append(
                outcome_based_regression(
                    sample, "outcome", ["dose", "exposed"], model=link, **known
                )
            )
        for method, rows in pd.concat(fits).groupby("method", sort=False):
            by_term = rows[["estimate", "lower", "upper"]].to_numpy().reshape(-1, 3, 3)
            terms = [summary(by_term[:, place], value) for place, value in enumerate(truth)]
            table.append(
                {"study": name, "method": method}
                | {f"dose {key}": terms[1][key] for key in ("bias", "RMSE", "coverage %")}
                | {"exposure coverage %": terms[2]["coverage %"]}
                | {"intercept coverage %": terms[0]["coverage %"]}
                | {"no interval": terms[1]["no interval"]}
            )
    print_table("Samples drawn by outcome from fresh cohorts of 6,000", table)


def main() -> None:
    replicates = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for part in (shares, few_clusters, outcome_based):
        part(replicates, np.random.default_rng(SEED))


if __name__ == "__main__":
    main()
