"""Getting a study ready for Snakemake, whichever command started the run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hiddenpop.errors import BusyError, InputError
from hiddenpop.pipeline.cache import due_jobs, forget_digests, job_texts, schedule
from hiddenpop.pipeline.files import PROCESSED
from hiddenpop.pipeline.job import job_file
from hiddenpop.pipeline.jobs.all import all_jobs
from hiddenpop.pipeline.leftovers import clear_leftovers, restore_outputs
from hiddenpop.pipeline.privacy import protect, tighten
from hiddenpop.study.config_file import find_config
from hiddenpop.study.load import load_study


@contextmanager
def sole_use(root: Path) -> Iterator[None]:
    """The system frees this lock when its process dies, so a killed run never blocks the next."""
    find_config(root)
    (root / PROCESSED).parent.mkdir(exist_ok=True)
    (root / PROCESSED).mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(root / PROCESSED / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise BusyError(f"Another run is at work on {root}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def study_texts(root: Path) -> dict[str, bytes]:
    """Each job's file, as the study now stands."""
    return job_texts(root, all_jobs(load_study(root)))


def prepare(root: Path) -> list[str]:
    """Check the study and write its job files. Gives the ids of the jobs that have to run."""
    restore_outputs(root)
    study = load_study(root)
    texts = job_texts(root, all_jobs(study))
    clear_leftovers(root, texts)
    due = due_jobs(root, texts)
    schedule(root, texts, due)
    protect(root, study.settings.share_with_group)
    return due


def tidy(root: Path) -> None:
    """After the jobs: undo what a killed one left half done, and close Snakemake's new files."""
    restore_outputs(root)
    tighten(root)


def has_changed(root: Path) -> bool:
    """Whether the settings, sheets or data now differ from those that `prepare` read."""
    forget_digests()
    try:
        texts = study_texts(root)
        return any((root / job_file(job)).read_bytes() != text for job, text in texts.items())
    except (InputError, FileNotFoundError):
        return True
