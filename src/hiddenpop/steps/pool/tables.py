"""The step's result tables."""

from hiddenpop.disclosure import models
from hiddenpop.disclosure.tables import (
    SURVEY,
    Public,
    ResultTable,
    number,
    text,
    truth,
    whole,
)

TABLES = {
    "pools": ResultTable(
        meaning="",
        columns={
            "pool": text("", Public.YES),
            **SURVEY,
            "n": whole("", Public.COUNT),
            "effective_n": number("", Public.COUNT),
            "factor": number("", Public.YES),
            "pooled_effective_n": number("", Public.YES),
            "effective_n_gained": number("", Public.YES),
            "by_population_size": truth("", Public.YES),
        },
        protect=models.pools,
    ),
}
