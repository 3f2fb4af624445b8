"""A job: one run of one script, and all that its results depend on."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hiddenpop.pipeline.files import JOBS, LOGS, PROBLEMS, PROCESSED, REPORTS, RESTRICTED
from hiddenpop.study.targets import Target

# Windows reserves these file names.
_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_]{1,60}")


def file_name(name: str) -> str:
    """A name that is safe in any path and shell, and is another for every other name."""
    if _PLAIN.fullmatch(name):
        return name
    readable = "_".join(re.findall(r"[a-z0-9]+", name.lower()))[:40] or "x"
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:10]}"


def job_id(step: str, name: str = "") -> str:
    """`step/name`, or just `step` for the one job that sums over a study."""
    return f"{step}/{file_name(name)}" if name else step


def job_file(job: str) -> Path:
    return JOBS / job / "job.json"


def receipt_file(job: str) -> Path:
    """A job's last act is its receipt, which lists what it wrote. Rules wait for receipts."""
    return JOBS / job / "receipt.json"


def lock_file(job: str) -> Path:
    """A job may outlive the run that started it, and must not race its successor."""
    return JOBS / job / "lock"


def memory_file(job: str) -> Path:
    return JOBS / job / "memory.json"


def log_file(job: str) -> Path:
    return LOGS / f"{job}.log"


def problem_file(job: str) -> Path:
    return PROBLEMS / f"{job.replace('/', '.')}.json"


def output_folders(job: str) -> list[Path]:
    """Where a job writes. These folders change together."""
    return [REPORTS, RESTRICTED, PROCESSED / job] if job == "report" else [PROCESSED / job]


@dataclass(frozen=True, kw_only=True)
class Job:
    step: str
    """The rule, and the script in workflow/scripts."""
    name: str = ""
    spec: Mapping[str, Any]
    """All that the script is told, as JSON."""
    files: Sequence[str] = ()
    """The user's files that it reads."""
    after: Sequence[str] = ()
    """The ids of the jobs whose results it reads."""
    uses: Sequence[str] = ()
    """The manifest's names for the settings and sheet rows behind `spec`, such as
    `setting layouts.bbs` or a row's `key`. `hiddenpop diff` names them as causes."""
    gives: Sequence[Mapping[str, object]] = ()
    """Which rows of the result tables are its work: those that match one of these. A column that
    a table lacks counts as None."""
    target: Target | None = None
    """What its `evidence` table is about, if it writes one."""

    @property
    def id(self) -> str:
        return job_id(self.step, self.name)
