"""Evidence and distributions as rows of a table, to pass between jobs."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.notes import decode, encode
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Evidence, Likelihood

_PLAIN = [field.name for field in fields(Evidence) if field.name != "likelihood"]
_NO_CURVE = Likelihood(np.empty(0), np.empty(0))


def evidence_table(evidence: Iterable[Evidence]) -> pd.DataFrame:
    rows = [
        vars(each)
        | vars(each.likelihood or _NO_CURVE)
        | {"doubts": encode(each.doubts), "notes": encode(each.notes)}
        for each in evidence
    ]
    return pd.DataFrame(rows, columns=[*_PLAIN, "log_size", "log_likelihood"])


def read_evidence(table: pd.DataFrame) -> list[Evidence]:
    evidence = []
    for row in table.to_dict("records"):
        curve = Likelihood(row.pop("log_size"), row.pop("log_likelihood"))
        row |= {name: decode(row[name]) for name in ("doubts", "notes")}
        row["loadings"] = tuple(row["loadings"])
        evidence.append(Evidence(**row, likelihood=curve if len(curve.log_size) else None))
    return evidence


def read_distribution(row: Any) -> SizeDistribution:
    """From a row with the columns `log_size` and `density`."""
    return SizeDistribution(np.asarray(row.log_size), np.asarray(row.density))
