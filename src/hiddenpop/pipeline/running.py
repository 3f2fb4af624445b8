"""A job as its script sees it: what it was told, what it may read, and how it ends."""

import errno
import gc
import json
import os
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq
from filelock import FileLock

from hiddenpop.errors import InputError
from hiddenpop.pipeline.files import PROCESSED, REPORTS, as_json, digest, file_digest, write_whole
from hiddenpop.pipeline.job import (
    job_file,
    lock_file,
    log_file,
    memory_file,
    output_folders,
    problem_file,
    receipt_file,
)
from hiddenpop.pipeline.owned import owned_files, replace_owned, with_list
from hiddenpop.pipeline.privacy import private_umask
from hiddenpop.tables.frames import led_by


class ChangedError(Exception):
    """A file is not the one that the job was told of."""


@dataclass
class RunningJob:
    id: str
    spec: dict[str, Any]
    after: list[str]
    software: dict[str, str]
    usual_umask: int
    written: dict[Path, dict[str, bytes]] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return PROCESSED / self.id

    def read(self, job: str, table: str, columns: list[str] | None = None) -> pd.DataFrame:
        """A table that an earlier job wrote."""
        # ParquetFile spares each job the import of pyarrow's dataset machinery.
        with pq.ParquetFile(PROCESSED / job / f"{table}.parquet") as file:
            return file.read(columns, use_threads=False).to_pandas(use_threads=False)

    def tables_of(self, job: str) -> list[str]:
        """A file that the user has put beside them is no result, and must not be published."""
        paths = map(Path, owned_files(PROCESSED / job))
        return sorted(path.stem for path in paths if path.suffix == ".parquet")

    def read_all(self, table: str, jobs: Sequence[str] | None = None) -> pd.DataFrame:
        """The rows of every earlier job, or of each of `jobs`, that wrote a table of this name."""
        jobs = self.after if jobs is None else jobs
        writers = [job for job in jobs if table in self.tables_of(job)]
        parts = [self.read(job, table) for job in writers]
        filled = [part for part in parts if len(part)] or parts[:1]
        return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()

    def write(self, tables: Mapping[str, pd.DataFrame], **leading: object) -> None:
        """Save this job's tables as Parquet, with the columns `leading` put first in each."""
        self.write_files({self.folder: as_parquet(tables, **leading)})

    def write_files(self, contents: Mapping[Path, Mapping[str, bytes]]) -> None:
        """Add to this job's files, by folder. They take the place of all that it wrote last run."""
        self.written = {
            folder: {**self.written.get(folder, {}), **contents.get(folder, {})}
            for folder in output_folders(self.id)
        }
        replace_owned(self.written, umasks={REPORTS: self.usual_umask})

    def remember(self, work: Mapping[str, Any]) -> None:
        """Keep costly pieces of work, each under a key that names all its inputs."""
        path = memory_file(self.id)
        write_whole(path.parent, {path.name: json.dumps([self.software, work]).encode()})

    def recall(self) -> dict[str, Any]:
        """What this job last remembered, unless the software has changed since."""
        try:
            software, work = json.loads(memory_file(self.id).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return work if software == self.software else {}


def as_parquet(tables: Mapping[str, pd.DataFrame], **leading: object) -> dict[str, bytes]:
    return {
        f"{name}.parquet": led_by(table, **leading).to_parquet(index=False)
        for name, table in tables.items()
    }


def run_job(work: Callable[[RunningJob], None]) -> None:
    """Run the job whose file is the script's argument, and leave a receipt or a problem."""
    gc.freeze()
    gc.enable()
    text = Path(sys.argv[1]).read_bytes()
    told = json.loads(text)
    usual_umask = os.umask(private_umask(Path()))
    job = RunningJob(told["id"], told["spec"], [*told["after"]], told["software"], usual_umask)
    try:
        with FileLock(lock_file(job.id)), warnings.catch_warnings(record=True) as warned:
            _check_still_wanted(job, text)
            with _unchanged(told["files"]):
                work(job)
            _check_still_wanted(job, text)
            if not job.written:
                job.write_files({})
            lines = [f"{w.category.__name__} at {w.filename}:{w.lineno}" for w in warned]
            _log(job, *dict.fromkeys(lines), f"Done in {time.process_time():.2f} CPU s.")
            files = {
                (folder / name).as_posix(): digest(content)
                for folder, contents in job.written.items()
                for name, content in with_list(contents).items()
            }
            receipt = receipt_file(job.id)
            done = {"job": digest(text), "files": files}
            write_whole(receipt.parent, {receipt.name: as_json(done)})
    except Exception as error:
        _record_failure(job, error)
        sys.exit(1)


def _check_still_wanted(job: RunningJob, text: bytes) -> None:
    """A job that outlived its run may since have been told something else."""
    if job_file(job.id).read_bytes() != text:
        raise ChangedError("The study")


@contextmanager
def _unchanged(digests: Mapping[str, str]) -> Iterator[None]:
    """The block must read the very files that the job's receipt will vouch for.

    Dates are compared too, since a file may be changed and then changed back.
    """

    def checked(name: str) -> tuple[int, int, int]:
        status = Path(name).stat()
        if file_digest(Path(name)) != digests[name]:
            raise ChangedError(name)
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns

    before = {name: checked(name) for name in digests}
    try:
        yield
    finally:
        # A half-saved file may also be why the block failed.
        for name in digests:
            if checked(name) != before[name]:
                raise ChangedError(name)


def _record_failure(job: RunningJob, error: Exception) -> None:
    """An error's message may quote a respondent's value, so it is kept out of the log."""
    log = log_file(job.id).as_posix()
    if isinstance(error, InputError):
        status, messages = "bad_input", list(error.problems)
    elif isinstance(error, ChangedError):
        status, messages = "fault", [f"{error} changed during the run. Run the same command again."]
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        status, messages = "fault", ["The disk is full. Make room, then run the same command."]
    elif isinstance(error, PermissionError):
        file = error.filename2 or error.filename
        mend = "Close it in other programs, or check its permissions, then run the same command."
        status, messages = "fault", [f"{file} could not be written or read. {mend}"]
    else:
        status, messages = "fault", [f"The job {job.id} failed ({error!r}). See {log}."]
    try:
        problem = problem_file(job.id)
        problem.parent.mkdir(exist_ok=True)
        problem.write_bytes(as_json({"status": status, "messages": messages}))
        frames = traceback.format_tb(error.__traceback__) if status == "fault" else []
        _log(job, *frames, f"Stopped by {type(error).__name__}; its message is in {problem}.")
    except OSError:
        print(*messages, sep="\n", file=sys.stderr)


def _log(job: RunningJob, *lines: str) -> None:
    log = log_file(job.id)
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("".join(f"{line.rstrip()}\n" for line in lines), encoding="utf-8")
