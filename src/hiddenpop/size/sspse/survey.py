"""Both SS-PSE models on an ingested survey, as the tables that the workflow keeps."""

from dataclasses import replace

import pandas as pd

from hiddenpop.notes.sspse import SspseNote
from hiddenpop.size.sspse.evidence import sspse_evidence
from hiddenpop.size.sspse.models import ErrorModel
from hiddenpop.size.stored import evidence_table


def sspse_tables(
    respondents: pd.DataFrame,
    *,
    survey: str,
    ordered_by: str,
    error_model: ErrorModel,
    level: float,
) -> dict[str, pd.DataFrame]:
    visibility, plain = (
        sspse_evidence(
            respondents["report"],
            order=respondents["order"],
            seeds=respondents["seed"],
            visibility=imputed,
            error_model=error_model,
            level=level,
        )
        for imputed in (True, False)
    )
    doubts = (SspseNote.ORDER_FROM_WAVES(),) if ordered_by == "wave" else ()
    evidence = [
        replace(each, source=f"sspse:{survey}", doubts=each.doubts + doubts)
        for each in (visibility.evidence, plain.evidence)
    ]
    variants = [
        replace(evidence[0], notes=(assumption,), likelihood=likelihood)
        for assumption, likelihood in visibility.variants.items()
    ]
    return {
        "evidence": evidence_table(evidence),
        "variants": evidence_table(variants),
        "network_fit": visibility.predicted,
    }
