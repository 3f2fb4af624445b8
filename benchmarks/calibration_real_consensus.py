"""The consensus on real published size estimates: its constants refitted, and the clash test.

No truth is known. For each estimate, one consensus is formed from it alone and one from its
target's other estimates. They clash if the 95% interval of their ratio leaves out 1, which should
happen 5% of the time. Each study is scored with spreads and shifts fitted to the other studies.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize, special

from benchmarks.common import REFERENCE, print_table
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.outside import UNSTATED_ERROR, USUAL_SE, outside_evidence
from hiddenpop.triangulate import published
from hiddenpop.triangulate.conflicts import between_sources
from hiddenpop.triangulate.consensus import Consensus, consensus
from hiddenpop.triangulate.grid import distribution_on
from hiddenpop.triangulate.pooling import Bias, Convolved, joint, log_sum
from hiddenpop.triangulate.trust import judge
from hiddenpop.triangulate.weighing import Inputs

TARGET = ["study", "country", "population", "area", "year"]
TYPES = {"FSW": "fsw", "MSM": "msm", "PWID": "pwid", "TGW": "transgender"}
KINDS = {"crc2": "capture_recapture", "crc3": "capture_recapture", "nsum": "scale_up"}
BETWEEN_TYPES = 0.3
"""The prior SD of a type's log spread, and of its mapping shift, about those of all types."""
SCORES = np.linspace(-4, 4, 17)
POINTS = (np.arange(400) + 0.5) / 400
Method = Callable[[list[Evidence], pd.DataFrame], Consensus]


def read_estimates(folder: Path = REFERENCE) -> pd.DataFrame:
    """Each single method's estimate once. Those that combine methods are left out."""
    rows = pd.read_csv(folder / "data/published/size_estimates.csv").drop_duplicates()
    rows = rows[(rows["estimate"] >= 1) & ~rows["method"].str.startswith("combined")]
    usable = rows.eval("0 < lower <= estimate <= upper and lower < upper")
    rows = rows.assign(lower=rows["lower"].where(usable), upper=rows["upper"].where(usable))
    return rows.assign(
        population=rows["population"].map(TYPES),
        kind=rows["method"].replace(KINDS).replace(r".*multiplier.*", "multiplier", regex=True),
        se=np.log(rows["upper"] / rows["lower"]) / (2 * special.ndtri(0.975)),
    ).sort_values(TARGET, ignore_index=True)


def with_company(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.groupby(TARGET)["estimate"].transform("size") > 1]


def usual_errors(rows: pd.DataFrame) -> pd.Series:
    return np.sqrt((rows["se"] ** 2).groupby(rows["kind"]).mean())


class Fitted(NamedTuple):
    biases: dict[str, Bias]
    varies: float
    unstated: float


def fit_biases(rows: pd.DataFrame) -> Fitted:
    """By penalised likelihood, with each target's size integrated out.

    All the rows give the mapping shifts, and how the spread varies. The spread is what lies beyond
    a stated error, so it is then fitted to the rows that state one; and last, the further error of
    those that do not. A type with only one such study takes the spread of all the types.
    """
    x = np.array([-0.4, 0, 0.3, *[0] * 9])
    x = _refitted(rows, x, free=[*range(11)])
    stated, x[3:7] = rows.dropna(subset="se"), 0
    studies = with_company(stated).groupby("population")["study"].nunique()
    several = [3 + at for at, name in enumerate(TYPES.values()) if studies.get(name, 0) > 1]
    x = _refitted(stated, x, free=[0, *several])
    x = _refitted(rows, np.append(x[:11], 0.3), free=[11])
    own = zip((*TYPES.values(), "other"), [*x[3:7], 0], [*x[7:11], 0], strict=True)
    biases = {n: Bias(math.exp(x[0] + a), shifts={"mapping": x[1] + b}) for n, a, b in own}
    return Fitted(biases, abs(x[2]), abs(x[11]))


def _refitted(rows: pd.DataFrame, start: np.ndarray, free: list[int]) -> np.ndarray:
    """The log spread, the shift, how the spread varies, each type's two offsets, and the extra."""
    usual, rows = usual_errors(rows), with_company(rows)
    starts = np.flatnonzero(np.diff(rows.groupby(TARGET).ngroup(), prepend=-1))
    types = rows["population"].map([*TYPES.values()].index).to_numpy()
    logs, errors = np.log(rows["estimate"].to_numpy()), rows["se"].fillna(rows["kind"].map(usual))
    variances, is_unstated = errors.to_numpy() ** 2, rows["se"].isna().to_numpy()
    is_mapping, x = (rows["kind"] == "mapping").to_numpy(), start.copy()

    def loss(values: np.ndarray) -> float:
        x[free] = values
        scales, shifts, varies = np.exp(x[0] + x[3:7]), x[1] + x[7:11], x[2]
        taus = scales[types] * np.exp(varies * (SCORES[:, None] - varies))
        precision = 1 / (variances + is_unstated * x[11] ** 2 + taus**2)
        y = logs - is_mapping * shifts[types]
        terms = (precision, precision * y, precision * y**2, np.log(precision))
        a, b, c, d = (np.add.reduceat(term, starts, axis=1) for term in terms)
        by_score = (d - np.log(a) - c + b**2 / a - SCORES[:, None] ** 2) / 2
        return ((x[3:11] / BETWEEN_TYPES) ** 2).sum() / 2 - log_sum(by_score).sum()

    x[free] = optimize.minimize(loss, start[free], method="L-BFGS-B").x
    return x


def share_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows["kind"] != "mapping") & (rows["estimate"] < rows["adults"])]


def fit_shares(rows: pd.DataFrame) -> published.Shares:
    x = np.log(rows["adults"].clip(*published.ADULTS_COVERED) / published.TOWN)
    y = np.log(rows["estimate"] / rows["adults"])
    slope, level = np.polyfit(x, y, 1)
    return published.Shares(math.exp(level), slope, float((y - level - slope * x).std(ddof=2)))


def common_to_areas(rows: pd.DataFrame) -> float:
    """The part of the variance between two methods that is the same throughout a study."""
    logs = rows.assign(log=np.log(rows["estimate"])).groupby([*TARGET, "method"])["log"].mean()
    pairs = logs.reset_index().merge(logs.reset_index(), on=TARGET).query("method_x < method_y")
    keys = [pairs[name] for name in ("study", "population", "method_x", "method_y")]
    gaps = (pairs["log_x"] - pairs["log_y"]).groupby(keys)
    several = gaps.transform("size") > 1
    within = np.average(gaps.var().dropna(), weights=(gaps.size() - 1)[gaps.size() > 1])
    return float(1 - within / ((pairs["log_x"] - pairs["log_y"])[several] ** 2).mean())


def constants(rows: pd.DataFrame) -> pd.DataFrame:
    biases, varies, unstated = fit_biases(rows)
    found = [("spread varies", varies, published.SPREAD_VARIES)]
    found.append(("further error with no interval", unstated, UNSTATED_ERROR))
    found.append(("common to areas", common_to_areas(rows), published.COMMON_TO_AREAS))
    for name, bias in biases.items():
        found.append((f"spread, {name}", bias.scale, published.SPREAD[name]))
        found.append((f"mapping, {name}", bias.shifts["mapping"], published.MAPPING_SHIFT[name]))
    found += [(f"usual SE, {kind}", usual_errors(rows)[kind], se) for kind, se in USUAL_SE.items()]
    for name, own in share_rows(rows).groupby("population"):
        parts = zip(published.Shares._fields, fit_shares(own), published.SHARES[name], strict=True)
        found += [(f"shares, {name}, {part}", *pair) for part, *pair in parts]
    return pd.DataFrame(found, columns=["constant", "refitted", "in the source"])


def share_scores(rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """How often the prior's 90% range holds an estimate from a study that it has not seen."""
    for name, own in share_rows(rows).groupby("population"):
        held = []
        for study, test in own.groupby("study"):
            in_town, slope, sd = fit_shares(own[own["study"] != study])
            covered = test["adults"].clip(*published.ADULTS_COVERED) / published.TOWN
            gaps = np.log(test["estimate"] / (test["adults"] * in_town * covered**slope))
            held += list(gaps.abs() < published.T_95 * sd)
        yield {"population": name, "estimates": len(held), "inside": float(np.mean(held))}


def evidence_of(rows: pd.DataFrame) -> list[Evidence]:
    """Two methods that gave the same figure are still two, as the collection has no repeats."""
    return [
        replace(outside_evidence("", *row[:3], kind=row[3], source="study"), source=f"{position}")
        for position, row in enumerate(rows[["estimate", "lower", "upper", "kind"]].to_numpy())
    ]


def half_normal(evidence: list[Evidence], _: pd.DataFrame) -> Consensus:
    """The model of 0.2.0, for figures that are typed in: τ is half-normal with the scale 0.5."""
    grid, taus = Inputs(evidence).grid(evidence), np.geomspace(0.01, 3, 18)
    tables = [Convolved.of(replace(each, survey=""), taus, grid) for each in evidence]
    terms = joint(tables, np.ones(len(tables)), np.eye(len(tables)))
    found = distribution_on(grid, log_sum(terms + (np.log(taus) - 2 * taus**2)[:, None]))
    _, lower, upper = found.summary(0.95)
    return Consensus(distribution=found, lower=lower, upper=upper)


def left_out_in_turn(rows: pd.DataFrame) -> Method:
    fitted: dict[int, Fitted] = {}

    def method(evidence: list[Evidence], target: pd.DataFrame) -> Consensus:
        study, name = target.iloc[0][["study", "population"]]
        if study not in fitted:
            fitted[study] = fit_biases(rows[rows["study"] != study])
        biases, _, unstated = fitted[study]

        def with_error(each: Evidence) -> Evidence:
            error = math.hypot(USUAL_SE[each.kind], unstated)
            return replace(each, likelihood=Likelihood.normal(math.log(each.estimate), error))

        evidence = [each if each.lower > 0 else with_error(each) for each in evidence]
        return consensus(evidence, bias=biases[name], explain=False)

    return method


def _data_of(evidence: Evidence) -> str:
    return "survey" if evidence.kind in ("multiplier", "sspse") else evidence.kind


def clash_test(rows: pd.DataFrame, method: Method) -> pd.DataFrame:
    """`good` takes each estimate as if it had passed its checks, which a typed-in one has not.

    A study's multipliers and SS-PSE are taken to come from one survey.
    """
    found = []
    for _, target in with_company(rows).groupby(TARGET):
        evidence, name = evidence_of(target), target["population"].iloc[0]
        alone = [method([each], target) for each in evidence]
        for position, one in enumerate(alone):
            others = evidence[:position] + evidence[position + 1 :]
            rest = method(others, target) if len(others) > 1 else alone[1 - position]
            above = rest.distribution.cdf(one.distribution.quantile(POINTS)).mean()
            corrected = [*map(Bias.published(name).corrected, others)]
            agreed = len(others) > 1 and not between_sources(corrected, Inputs(others).grid(others))
            good = agreed
            if agreed and rest.contributions:
                checked = [replace(each, kind="", survey=_data_of(each)) for each in others]
                good = (
                    judge(checked, replace(rest, without_experts=rest.distribution)).trust == "good"
                )
            width = math.log(rest.upper / rest.lower)
            found.append((name, not 0.025 < above < 0.975, agreed, good, width))
    return pd.DataFrame(found, columns=["population", "clash", "agreed", "good", "width"])


def summary(name: str, scores: pd.DataFrame) -> dict[str, Any]:
    def among(rows: pd.Series) -> str:
        return f"{scores['clash'][rows].sum()} of {rows.sum()}"

    return {
        "model": name,
        "estimates": len(scores),
        "clash": scores["clash"].mean(),
        **{each: among(scores["population"] == each) for each in TYPES.values()},
        "where the others agreed": among(scores["agreed"]),
        "where they were Good": among(scores["good"]),
        "mean log width": scores["width"].mean(),
    }


def main() -> None:
    rows = read_estimates()
    print_table("Constants", constants(rows).to_dict("records"))
    print_table("The published shares' 90% range, leaving the study out", [*share_scores(rows)])
    ours, stated = left_out_in_turn(rows), rows.dropna(subset="se")

    def with_adults(evidence: list[Evidence], target: pd.DataFrame) -> Consensus:
        name, adults = target.iloc[0][["population", "adults"]]
        adults = adults if adults > target["estimate"].max() else None
        return consensus(evidence, adults=adults, population_type=name, explain=False)

    def triangulator(evidence: list[Evidence], _: pd.DataFrame) -> Consensus:
        return consensus(evidence, model="triangulator", explain=False)

    runs = {
        "The Triangulator's model": (stated, triangulator),
        "0.2.0's model": (stated, half_normal),
        "The default, leaving the study out": (stated, ours),
        "The same, with the estimates that have no interval": (rows, ours),
        "The default given the adults, no study left out": (stated, with_adults),
    }
    print_table("The clash test", [summary(name, clash_test(*run)) for name, run in runs.items()])


if __name__ == "__main__":
    main()
