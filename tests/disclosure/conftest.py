import numpy as np
import pandas as pd
import pytest

from hiddenpop.disclosure.gate import publishable
from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.indicators.table import indicator_table
from hiddenpop.steps.declared import TABLES
from hiddenpop.study.settings import DisclosureSettings
from hiddenpop.weights.probability import probability_sample


@pytest.fixture(scope="session")
def people():
    """Simulated respondents, from (group, answer, how many). `seed` changes only their design."""

    def make(*cells, seed=0):
        rows = [(group, answer) for group, answer, count in cells for _ in range(count)]
        frame = pd.DataFrame(rows, columns=["group:g", "indicator:x"])
        kind = "boolean" if all(isinstance(answer, bool) for _, answer, _ in cells) else "category"
        frame["report"] = np.random.default_rng(seed).integers(1, 10**6, len(frame))
        return frame.astype({"group:g": "category", "indicator:x": kind})

    return make


@pytest.fixture(scope="session")
def exact():
    def tables(frame, *, among=None, **options):
        sample = probability_sample(frame.get("weight", np.ones(len(frame))))
        table = indicator_table(sample, frame, estimator="design", **options)
        table = table.assign(survey="s", status="ok", among=table["indicator"].map(among or {}))
        return {"indicators": table, "noise_keys": noise_keys(frame).assign(survey="s")}

    return tables


@pytest.fixture(scope="session")
def publish():
    def public(tables, declared=TABLES, **limits):
        whole = {n: declared[n].conform(t) if n in TABLES else t for n, t in tables.items()}
        return publishable(whole, declared, DisclosureSettings(**limits))

    return public
