"""Estimate the indicators and multipliers of a pool, an integration or a survey other than RDS."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.analyses import analyse
from hiddenpop.pipeline.work.warnings import sample_warnings, warning_table
from hiddenpop.size.stored import evidence_table
from hiddenpop.size.survey import survey_evidence
from hiddenpop.study.rows import MultiplierRow


def main(job: RunningJob) -> None:
    spec, name = job.spec, job.spec["sample"]["name"]
    loaded, doubts, tables = analyse(job)
    counts = [MultiplierRow(**row) for row in spec["multipliers"]]
    if counts:
        evidence = survey_evidence(
            loaded.sample,
            loaded.respondents.filter(regex="^(indicator|everyone):"),
            counts,
            level=spec["level"],
            fewest=spec["smallest_count"],
            doubts=doubts,
        )
        volunteers = spec["sample"]["parts"][0]["name"] if spec["integration"] else ""
        tables["evidence"] = evidence_table(evidence).assign(pool=volunteers)
    if "pools" in tables:
        job.write({"pools": tables.pop("pools")}, pool=name)
    job.write(tables, survey=name)
    warnings = sample_warnings(name, loaded.respondents, counts, loaded.sample)
    job.write({"warnings": warning_table(warnings)})


run_job(main)
