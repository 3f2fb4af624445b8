"""What a gate costs: the cascade steps that it hides, and how far it moves the shares."""

import pandas as pd

from benchmarks.disclosure.cells import Cells
from benchmarks.disclosure.generator import CASCADE, Case
from benchmarks.disclosure.reader import KEY, Tables, share_rows

ENOUGH_PEOPLE = 25


def beside_exact(case: Case, exact: Tables, published: Tables) -> pd.DataFrame:
    """Each exact share of enough people, with what was published and its population's share."""
    figures = ["estimate", "lower", "upper", "bound"]
    rows = share_rows(exact).query("n >= @ENOUGH_PEOPLE")
    rows = rows.merge(share_rows(published)[KEY + figures], "left", KEY, suffixes=("_exact", ""))
    cells = Cells(case.study)
    indicators = {each.name: each for each in case.study.questionnaire.indicators}

    def in_population(survey: str, name: str, category: str, by: str, group: str) -> float | None:
        if survey not in case.populations:
            return None
        answers = cells.groups[by, group] @ case.populations[survey]
        yes, asked = indicators[name].numerators[category], indicators[name].denominator
        return float(answers @ cells.giving(yes) / (answers @ cells.giving(asked)))

    truth = [in_population(*key) for key in rows[KEY].to_numpy()]
    return rows.assign(population=pd.Series(truth, dtype=float))


def usefulness(rows: pd.DataFrame) -> dict[str, object]:
    """From the rows of `beside_exact`. A bound is no estimate, and so has no error here."""
    steps, shown = rows[rows["indicator"].isin(CASCADE)], rows.dropna(subset="estimate")
    points = shown[shown["bound"] == ""]
    error = (points["estimate"] - points["estimate_exact"]).abs()
    in_errors = (error / points["se"])[points["estimate_exact"].between(0, 1, "neither")]
    bounds = shown[shown["bound"] != ""]
    beyond = bounds["estimate_exact"] - bounds["estimate"]
    is_wrong = beyond.where(bounds["bound"] == "over", -beyond) < 0
    varies = shown["population"].between(1e-9, 1 - 1e-9)
    known = shown[varies].dropna(subset=["lower", "upper"])

    def intervals(suffix: str) -> str:
        lower, upper = known[f"lower{suffix}"], known[f"upper{suffix}"]
        covered = known["population"].between(lower, upper).mean()
        return f"{covered:.1%}, {100 * (upper - lower).mean():.1f} points"

    def spread(errors: pd.Series) -> str:
        return f"{errors.median():.2f}, {errors.quantile(0.95):.2f}"

    return {
        "Cascade steps of 25 or more people": len(steps),
        "published": f"{steps['estimate'].notna().mean():.2%}",
        "published, of those with `among`": (
            f"{steps.loc[steps['among'] != '', 'estimate'].notna().mean():.2%}"
        ),
        "published only as a bound": f"{steps['bound'].isin(['over', 'under']).mean():.1%}",
        "Error of a share in points: median, 95th percentile": spread(100 * error),
        "Error in standard errors: median, 95th percentile": spread(in_errors),
        "Bounds that the exact share does not meet": (
            f"{is_wrong.mean():.1%}" if len(bounds) else None
        ),
        "Coverage and mean width of published intervals": intervals(""),
        "Coverage and mean width of the same rows' exact intervals": intervals("_exact"),
    }
