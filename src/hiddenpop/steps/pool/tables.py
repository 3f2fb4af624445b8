"""The table of how surveys were pooled."""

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
        meaning="A survey's part in a pool.",
        columns={
            "pool": text("The pool.", Public.YES),
            **SURVEY,
            "n": whole("The survey's respondents who carry weight.", Public.COUNT),
            "effective_n": number(
                "Kish's effective sample size of the survey alone.", Public.COUNT
            ),
            "factor": number(
                "The survey's share of the pool; with overlapping frames, of the people in both.",
                Public.YES,
            ),
            "pooled_effective_n": number("Kish's effective sample size of the pool.", Public.YES),
            "effective_n_gained": number(
                "The pool's effective size less the survey's.", Public.YES
            ),
            "by_population_size": truth(
                "Whether the surveys are of different areas, each counting by its population's "
                "size.",
                Public.YES,
            ),
        },
        protect=models.pools,
    ),
}
