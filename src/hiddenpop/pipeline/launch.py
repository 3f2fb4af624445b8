"""Getting a study ready for Snakemake, whichever command started the run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hiddenpop.errors import BusyError
from hiddenpop.pipeline.cache import job_texts, synchronise
from hiddenpop.pipeline.files import PROCESSED
from hiddenpop.pipeline.jobs.all import all_jobs
from hiddenpop.pipeline.privacy import protect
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


def prepare(root: Path) -> list[str]:
    """Check the study and write its job files. Gives the ids of the jobs that have to run."""
    study = load_study(root)
    due = synchronise(root, job_texts(root, all_jobs(study)))
    protect(root, study.settings.share_with_group)
    return due
