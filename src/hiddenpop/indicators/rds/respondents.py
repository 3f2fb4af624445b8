"""The table of respondents that the analysis reads, for callers who start from arrays."""

import numpy as np
import pandas as pd

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.ingest.degrees import repair_degrees
from hiddenpop.weights.rds_tree import Tree


def rds_respondents(
    recruiter: IntArray, reports: FloatArray, *, order: np.ndarray | None = None
) -> pd.DataFrame:
    """The table of respondents that `analyse_rds` reads, from arrays.

    Parameters
    ----------
    recruiter : array of int
        The row position of each person's recruiter, or -1 for a seed.
    reports : array of float
        Network sizes as reported; NaN where there is none.
    order : array, optional
        Anything that rises with the order of enrolment. Without it, that is by wave.

    Returns
    -------
    DataFrame
        `recruiter`, `order`, `report`, `degree` and `ties`. Add `indicator:NAME` and `group:NAME`
        columns to it.

    Notes
    -----
    `degree` is max(report, ties, 1), where `ties` counts a person's recruiter and recruits. A
    missing report takes the median of the others' degrees.

    Examples
    --------
    >>> import numpy as np
    >>> rds_respondents([-1, 0, 0, 1], [1, 8, np.nan, 20])["degree"].tolist()
    [2.0, 8.0, 8.0, 20.0]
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
