"""Two ingested RDS surveys of one population, as the tables that the workflow keeps."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hiddenpop.notes.two_surveys import TwoSurveysNote
from hiddenpop.size.sspse.models import ErrorModel
from hiddenpop.size.sspse.two_surveys import two_survey_evidence
from hiddenpop.size.stored import evidence_table


def recapture_tables(
    first_size: int,
    respondents: pd.DataFrame,
    answers: pd.Series,
    *,
    first: str,
    second: str,
    label: str,
    years_apart: int,
    is_divided: bool,
    error_model: ErrorModel,
    level: float,
) -> dict[str, pd.DataFrame]:
    """`respondents` are the second survey's, and `answers` say who took part in the first.

    The likelihood holds the second survey's order of enrolment, as that survey's SS-PSE does, so
    the two have one source. Of the first survey it holds only the size. `is_divided` says
    that either survey has a bottleneck.
    """
    said = answers.to_numpy(dtype=float, na_value=np.nan)
    found = two_survey_evidence(
        first_size,
        respondents["report"],
        said,
        recruiter=respondents["recruiter"],
        order=respondents["order"],
        error_model=error_model,
        level=level,
    )
    found = replace(
        found,
        label=label,
        overlap=np.nansum(said),
        pairs=first_size * np.isfinite(said).sum(),
        source=f"sspse:{second}",
        doubts=found.doubts
        + (TwoSurveysNote.YEARS_APART(),) * (years_apart > 1)
        + (TwoSurveysNote.DIVIDED(),) * is_divided,
        notes=found.notes or (TwoSurveysNote.FROM_OVERLAP(first=first, second=second),),
    )
    n, both = int(np.isfinite(said).sum()), int(np.nansum(said))
    row = {"label": label, "first": first, "first_size": first_size, "n": n, "numerator": both}
    row |= {"in_both": both, "lincoln_petersen": first_size * n / both if both else np.nan}
    return {"evidence": evidence_table([found]), "recaptures": pd.DataFrame([row])}
