"""Not yet written."""

import pandas as pd

from hiddenpop.report.published import Published


def unaids_sheets(results: Published) -> dict[str, pd.DataFrame]:
    return {}
