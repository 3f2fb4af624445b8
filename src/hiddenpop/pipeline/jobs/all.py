"""Every job of a study, each after those that it reads."""

from hiddenpop.pipeline.job import Job
from hiddenpop.pipeline.jobs import analyses, national, plan, size_methods
from hiddenpop.pipeline.jobs.closing import report_job, results_job, triangulate_job
from hiddenpop.pipeline.jobs.surveys import ingest_jobs, rds_jobs
from hiddenpop.study.study import Study

BEFORE_CONSENSUS = (ingest_jobs, rds_jobs, analyses.jobs, size_methods.jobs)


def all_jobs(study: Study) -> list[Job]:
    jobs = [job for topic in BEFORE_CONSENSUS for job in topic(study)]
    triangulation = triangulate_job(study, jobs)
    jobs += [triangulation, *national.jobs(study), *plan.jobs(study, triangulation)]
    return [*jobs, results_job(study, jobs), report_job(study)]
