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
from hiddenpop.pipeline.files import LOGS, PROBLEMS, PROCESSED, as_json, digest, write_whole
from hiddenpop.pipeline.job import receipt_file
from hiddenpop.pipeline.privacy import private_umask
from hiddenpop.tables.frames import led_by


@dataclass
class RunningJob:
    id: str
    spec: dict[str, Any]
    after: list[str]
    software: dict[str, str]
    usual_umask: int
    written: dict[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return PROCESSED / self.id

    def read(self, job: str, table: str, columns: list[str] | None = None) -> pd.DataFrame:
        """A table that an earlier job wrote."""
        # ParquetFile spares each job the import of pyarrow's dataset machinery.
        with pq.ParquetFile(PROCESSED / job / f"{table}.parquet") as file:
            return file.read(columns, use_threads=False).to_pandas(use_threads=False)

    def tables_of(self, job: str) -> list[str]:
        return sorted(path.stem for path in (PROCESSED / job).glob("*.parquet"))

    def read_all(self, table: str, jobs: Sequence[str] | None = None) -> pd.DataFrame:
        """The rows of every earlier job, or of each of `jobs`, that wrote a table of this name."""
        jobs = self.after if jobs is None else jobs
        writers = [job for job in jobs if (PROCESSED / job / f"{table}.parquet").exists()]
        parts = [self.read(job, table) for job in writers]
        filled = [part for part in parts if len(part)] or parts[:1]
        return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()

    def write(self, tables: Mapping[str, pd.DataFrame], **leading: object) -> None:
        """Save this job's tables as Parquet, with the columns `leading` put first in each."""
        files = {
            f"{name}.parquet": led_by(table, **leading).to_parquet(index=False)
            for name, table in tables.items()
        }
        self.write_files(self.folder, files)

    def write_files(self, folder: Path, files: Mapping[str, bytes]) -> None:
        write_whole(folder, files)
        self.written |= {(folder / name).as_posix(): digest(data) for name, data in files.items()}

    def remember(self, work: Mapping[str, Any]) -> None:
        """Keep costly pieces of work, each under a key that names all its inputs."""
        write_whole(self.folder, {"memory.json": json.dumps([self.software, work]).encode()})

    def recall(self) -> dict[str, Any]:
        """What this job last remembered, unless the software has changed since."""
        try:
            software, work = json.loads((self.folder / "memory.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return work if software == self.software else {}

    @contextmanager
    def in_public(self) -> Iterator[None]:
        """Files made in this block have the user's usual permissions."""
        private = os.umask(self.usual_umask)
        try:
            yield
        finally:
            os.umask(private)


def run_job(work: Callable[[RunningJob], None]) -> None:
    """Run the job whose file is the script's argument, and leave a receipt or a problem."""
    gc.freeze()
    gc.enable()
    text = Path(sys.argv[1]).read_bytes()
    told = json.loads(text)
    usual_umask = os.umask(private_umask(Path()))
    job = RunningJob(told["id"], told["spec"], [*told["after"]], told["software"], usual_umask)
    try:
        receipt = receipt_file(job.id)
        # A job may outlive the run that started it, and must not race its successor.
        with FileLock(receipt.with_name("lock")), warnings.catch_warnings(record=True) as warned:
            work(job)
            for old in job.folder.glob("*.parquet"):
                if old.as_posix() not in job.written:
                    old.unlink()
            lines = [f"{w.category.__name__} at {w.filename}:{w.lineno}" for w in warned]
            _log(job, *dict.fromkeys(lines), f"Done in {time.process_time():.2f} CPU s.")
            done = {"job": digest(text), "files": job.written}
            write_whole(receipt.parent, {receipt.name: as_json(done)})
    except Exception as error:
        _record_failure(job, error)
        sys.exit(1)


def _record_failure(job: RunningJob, error: Exception) -> None:
    """An error's message may quote a respondent's value, so it is kept out of the log."""
    log = (LOGS / f"{job.id}.log").as_posix()
    if isinstance(error, InputError):
        status, messages = "bad_input", list(error.problems)
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        status, messages = "fault", ["The disk is full. Make room, then run the same command."]
    elif isinstance(error, PermissionError):
        file = error.filename2 or error.filename
        mend = "Close it in other programs, or check its permissions, then run the same command."
        status, messages = "fault", [f"{file} could not be written or read. {mend}"]
    else:
        status, messages = "fault", [f"The job {job.id} failed ({error!r}). See {log}."]
    try:
        problem = PROBLEMS / f"{job.id.replace('/', '.')}.json"
        problem.parent.mkdir(exist_ok=True)
        problem.write_bytes(as_json({"status": status, "messages": messages}))
        frames = traceback.format_tb(error.__traceback__) if status == "fault" else []
        _log(job, *frames, f"Stopped by {type(error).__name__}; its message is in {problem}.")
    except OSError:
        print(*messages, sep="\n", file=sys.stderr)


def _log(job: RunningJob, *lines: str) -> None:
    log = LOGS / f"{job.id}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("".join(f"{line.rstrip()}\n" for line in lines), encoding="utf-8")
