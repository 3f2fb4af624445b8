"""A stand-in for the study, so that options such as --dry-run change nothing in it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenpop.pipeline.cache import due_jobs, schedule
from hiddenpop.pipeline.job import receipt_file
from hiddenpop.pipeline.launch import study_texts


@contextmanager
def stand_in(root: Path) -> Iterator[Path]:
    """A temporary folder whose job files and receipts are those that a run would start from."""
    texts = study_texts(root)
    due = due_jobs(root, texts)
    with TemporaryDirectory(prefix="hiddenpop-") as name:
        folder = Path(name)
        for receipt in (folder / receipt_file(job) for job in texts if job not in due):
            receipt.parent.mkdir(parents=True)
            receipt.touch()
        schedule(folder, texts, due)
        yield folder
        # What an option such as `--report FILE` wrote belongs in the study.
        for path in folder.glob("[!.]*"):
            if path.is_file():
                shutil.move(path, root / path.name)
