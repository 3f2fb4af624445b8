"""Weight one RDS survey, and estimate all that rests on its weights."""

import pandas as pd

from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.indicators.rds.analysis import analyse_rds
from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.warnings import sample_warnings, warning_table
from hiddenpop.size.stored import evidence_table
from hiddenpop.size.survey import survey_evidence
from hiddenpop.study.rds import RdsSettings
from hiddenpop.study.rows import MultiplierRow
from hiddenpop.study.targets import check_above_sample


def weight(job: RunningJob) -> None:
    spec = job.spec
    respondents = job.read(job.after[0], "respondents")
    check_above_sample(spec["population_size"], len(respondents), spec["prior_origin"])
    analysis = analyse_rds(
        respondents,
        RdsSettings(**spec["rds"]),
        population_size=spec["population_size"],
        level=spec["level"],
        quantiles=spec["quantiles"],
        block=spec["block"],
        rng=spec["seed"],
    )
    counts = [MultiplierRow(**row) for row in spec["multipliers"]]
    evidence = survey_evidence(
        analysis.sample,
        respondents,
        counts,
        level=spec["level"],
        fewest=spec["block"],
        doubts=analysis.doubts,
    )
    tables = analysis.tables | {
        "weights": pd.DataFrame({"weight": analysis.sample.weights}),
        "noise_keys": noise_keys(respondents),
        "evidence": evidence_table(evidence),
        "survey_doubts": pd.DataFrame({"doubt": [analysis.bottleneck]}).dropna(),
    }
    job.write(tables, survey=spec["survey"])
    job.write({"warnings": warning_table(sample_warnings(spec["survey"], respondents, counts))})


run_job(weight)
