"""The table of respondents that the analysis reads, for callers who start from arrays."""

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.ingest.degrees import repair_degrees
from hiddenpop.weights.rds_tree import Tree


def rds_respondents(
    recruiter: IntArray, reports: FloatArray, *, order: np.ndarray | None = None
) -> pd.DataFrame:
    """Respondents with their network sizes repaired, to which indicators and groups can be added.

    `recruiter` is a row position, or -1 for a seed. Without an `order` of enrolment, it is by wave.
    """
    tree = Tree(recruiter)
    return pd.DataFrame(
        {
            "recruiter": tree.recruiter,
            "order": tree.wave if order is None else np.asarray(order),
            "report": np.asarray(reports, dtype=float),
            "degree": repair_degrees(reports, tree.ties),
            "ties": tree.ties,
        }
    )
