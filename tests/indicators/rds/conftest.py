import json

import numpy as np
import pandas as pd
import pytest

from hiddenpop.indicators.rds.respondents import rds_respondents
from hiddenpop.simulate.network import simulate_population
from hiddenpop.simulate.rds import report_degrees, simulate_rds

ID_AND_DEGREE = {
    "faux": ("id", "network.size"),
    "fauxmadrona": ("id", "degree"),
    "fauxtime": ("SER", "NETWORK"),
}


@pytest.fixture(scope="session", params=ID_AND_DEGREE)
def faux(request, reference):
    """One of R's simulated surveys as R sees it, and what R computes on it."""
    expected = json.loads((reference / "expected/rds.json").read_text())["datasets"][request.param]
    data = pd.read_csv(reference / f"data/rds/{request.param}.csv", dtype=str)
    ids, degrees = (data[name] for name in ID_AND_DEGREE[request.param])
    dates = data.get("DATEINTERVIEW")
    order = data.index if dates is None else dates.rank(method="first")
    recruiter = pd.Index(ids).get_indexer(data["recruiter.id"])
    respondents = rds_respondents(recruiter, degrees.astype(float), order=order)
    respondents["degree"] = respondents["report"]
    for trait in expected["traits"]:
        respondents[f"indicator:{trait}"] = pd.Categorical(data[trait])
    return respondents, expected


@pytest.fixture(scope="session")
def simulate():
    """Makes respondents from a simulated network of 3,000, with its trait as an indicator."""

    def make(rng, *, n=300, seeds=8, seed_choice="degree", **network):
        rng = np.random.default_rng(rng)
        population = simulate_population(3000, rng=rng, **network)
        drawn = simulate_rds(population, n, rng=rng, seeds=seeds, seed_choice=seed_choice)
        reports = report_degrees(population.degrees[drawn.members], rng=rng, noise=0.3)
        respondents = rds_respondents(drawn.recruiter, reports, order=np.arange(n))
        respondents["indicator:trait"] = pd.array(population.trait[drawn.members], "boolean")
        return respondents

    return make
