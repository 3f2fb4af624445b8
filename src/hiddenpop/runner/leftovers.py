"""What earlier runs left: half-made changes, and the files of jobs that the study has dropped."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from hiddenpop.pipeline.files import JOBS, STAGING, remove
from hiddenpop.pipeline.job import (
    job_file,
    lock_file,
    log_file,
    memory_file,
    output_folders,
    problem_file,
    receipt_file,
)
from hiddenpop.pipeline.owned import remove_owned, restore
from hiddenpop.runner.unlisted import list_unlisted


def restore_outputs(root: Path) -> None:
    """Put back the files that a killed job was replacing."""
    for job in {"report", *_earlier_jobs(root)}:
        folders = [root / folder for folder in output_folders(job)]
        if any((folder / STAGING).exists() for folder in folders):
            with FileLock(root / lock_file(job)):
                restore(folders)


def clear_leftovers(root: Path, jobs: Collection[str]) -> None:
    """Nothing of ours stays of a survey that has left the study, or of the last run's problems."""
    for job in {*jobs, *_earlier_jobs(root)}:
        list_unlisted(root, job)
        remove(root / problem_file(job))
        if job not in jobs:
            for folder in output_folders(job):
                remove_owned(root / folder)
            remove(root / JOBS / job / STAGING)
            # The job file goes last, since it is how a next run would find the rest.
            for file in (log_file, memory_file, receipt_file, lock_file, job_file):
                remove(root / file(job))
            with suppress(OSError):
                (root / JOBS / job).rmdir()


def _earlier_jobs(root: Path) -> list[str]:
    folder = root / JOBS
    return [path.parent.relative_to(folder).as_posix() for path in folder.rglob("job.json")]
