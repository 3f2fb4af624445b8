import json

import numpy as np
import pandas as pd
import pytest

from hiddenpop.errors import InputError
from hiddenpop.triangulate.areas.fay_herriot import fay_herriot


@pytest.mark.parametrize("method", ["REML", "ML", "FH"])
def test_milk_matches_sae(reference, method):
    results = json.loads((reference / "expected/fay_herriot.json").read_text())["results"]
    expected, errors = (results[f"{name}.{method}.tight"]["value"] for name in ("eblupFH", "mseFH"))
    milk = pd.read_csv(reference / "data/surveys/milk.csv")
    design = np.column_stack([np.ones(len(milk)), *(milk["MajorArea"] == a for a in (2, 3, 4))])
    found = fay_herriot(milk["yi"], milk["SD"] ** 2, design, method=method.lower())
    assert found.between_variance == pytest.approx(expected["refvar"], rel=1e-8)
    assert found.estimate == pytest.approx(expected["eblup"], rel=1e-8)
    assert found.mean_squared_error == pytest.approx(errors, rel=1e-8)
    assert found.coefficients == pytest.approx([row["beta"] for row in expected["coef"]])


def test_an_unsurveyed_area_gets_the_mean_with_the_whole_spread():
    found = fay_herriot([1, 3, 5, 7, np.nan], [1, 1, 1, 1, np.nan])
    total = np.var([1, 3, 5, 7], ddof=1)
    assert found.between_variance == pytest.approx(total - 1)
    assert found.estimate[-1] == pytest.approx(4)
    assert found.mean_squared_error[-1] == pytest.approx(total - 1 + total / 4)


def test_areas_closer_than_chance_have_no_spread():
    found = fay_herriot([1.0, 1.1, 0.9], [1, 1, 1])
    assert found.between_variance == 0 and found.estimate == pytest.approx([1, 1, 1])


@pytest.mark.parametrize("arguments", [([1], [1]), ([1, 2], [1, 0]), ([1, 2, 3], [1, 1])])
def test_unusable_input_is_refused(arguments):
    with pytest.raises(InputError):
        fay_herriot(*arguments)
