"""A study with all that its steps add: their settings, their checks and their jobs."""

from pathlib import Path

from hiddenpop.errors import Problems
from hiddenpop.pipeline.job import Job
from hiddenpop.steps import staged
from hiddenpop.study.checks.all import check_study
from hiddenpop.study.load import Schema, read_study
from hiddenpop.study.study import Study

SCHEMA = Schema([module.TOPIC for module in staged("settings")])


def load_study(root: Path) -> Study:
    """The study, or an InputError that lists every mistake in its settings and sheets."""
    problems = Problems()
    study = load_what_is_sound(root, problems)
    problems.raise_any()
    return study


def load_what_is_sound(root: Path, problems: Problems) -> Study:
    """The study less the parts that have mistakes, which are added to `problems`."""
    study, unsound = read_study(root, SCHEMA, problems)
    problems.extend(check_study(study, unsound, (module.check for module in staged("checks"))))
    return study


def all_jobs(study: Study) -> list[Job]:
    """Each comes after those that it reads."""
    jobs: list[Job] = []
    for module in staged("jobs"):
        jobs += [*module.jobs(study, tuple(jobs))]
    return jobs
