"""Look across areas and rounds: national totals, small areas, changes and combined estimates."""

from hiddenpop.pipeline.running import RunningJob, run_job
from hiddenpop.pipeline.work.national import indicator_tables, read_rounds
from hiddenpop.triangulate.areas.totals import national_tables


def national(job: RunningJob) -> None:
    spec, rounds = job.spec, read_rounds(job)
    totals = national_tables(
        rounds,
        covariates=spec["covariates"],
        shared_bias=spec["shared_bias"],
        all_areas_listed=spec["all_areas_listed"],
        level=spec["level"],
        rng=spec["seed"],
    )
    job.write(totals | indicator_tables(job, rounds))


run_job(national)
