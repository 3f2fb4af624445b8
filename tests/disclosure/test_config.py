import json

from hiddenpop.disclosure.config import public_row, public_settings
from hiddenpop.steps.load import SCHEMA

SECRET = "Blue Door 0700000000"


def test_no_setting_that_quotes_a_cell_is_published():
    answers = {"positive": ["Yes", SECRET], "negative": [f"{SECRET}!", "0"]}
    shared = {
        "missing": {"positive": [999, SECRET]},
        "indicators": {"missing": {"column": "hiv", **answers}},
        "groups": {"kind": {"column": "venue", "merge": {"Bar": [SECRET]}}},
    }
    settings = SCHEMA.settings(
        layouts={
            "a": {"design": "rds", "seed_marker": [SECRET, 11], **shared},
            "b": {
                "design": "probability",
                "domain": {"column": "d", **answers},
                "calibration": {"margins": {"venue": {SECRET: 10, "f": 20}}},
            },
            "c": {
                "design": "outcome_based",
                "outcome": "y",
                "strata": "s",
                "population_counts": {SECRET: {SECRET: 5}},
            },
        },
        recaptures={"r": {"first": "a", "second": "b", "column": "c", **answers}},
        regressions={
            "m": {"survey": "a", "outcome": "y", "covariates": "v", "baseline": {"v": SECRET}}
        },
    )
    public = public_settings(settings.model_dump(mode="json"))
    assert "Blue" not in json.dumps(public)
    layout = public["layouts"]["a"]
    assert layout["seed_marker"] == ["(withheld)"]
    assert layout["missing"] == {"positive": ["999", "(withheld)"]}
    assert layout["indicators"]["missing"]["positive"] == ["Yes", "(withheld)"]


def test_where_tells_only_the_rows_own_area_and_year():
    row = {"file": "f", "population": "FSW", "area": "North", "year": 2026}
    public = public_row(row | {"where": f"city=north; year=2026; site={SECRET}|12"})
    assert public["where"] == "city=north; year=2026; site=(withheld)"
