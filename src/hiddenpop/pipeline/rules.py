"""What the Snakefile and its rules call."""

import atexit
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from hiddenpop.errors import BusyError, InputError
from hiddenpop.pipeline.code import script_file
from hiddenpop.pipeline.job import job_file, receipt_file
from hiddenpop.pipeline.launch import prepare, sole_use
from hiddenpop.pipeline.outcome import Outcome
from hiddenpop.pipeline.privacy import tighten

_prepared = ContextVar("prepared", default=False)


@contextmanager
def prepared_by_caller() -> Iterator[None]:
    """Within this block the Snakefile leaves the start and the end of the run to its caller."""
    token = _prepared.set(True)
    try:
        yield
    finally:
        _prepared.reset(token)


def start(overrides: Mapping[str, object], *, is_main_process: bool) -> Callable[..., None]:
    """Check the study and write its job files. Gives what to call when the jobs have ended."""
    root = Path.cwd()
    if _prepared.get() or not is_main_process:
        return lambda fault=None: None
    held = ExitStack()
    atexit.register(held.close)
    try:
        refuse_overrides(bool(overrides))
        held.enter_context(sole_use(root))
        due = prepare(root)
    except InputError as error:
        sys.exit(Outcome("bad_input", list(error.problems)).announce(root))
    except BusyError as error:
        sys.exit(Outcome("busy", [str(error)]).announce(root))

    def finish(fault: str | None = None) -> None:
        tighten(root)
        Outcome.of_run(root, due, fault=fault).announce(root)

    return finish


def refuse_overrides(given: bool) -> None:
    if given:
        raise InputError(
            "--config and --configfile are not taken, so that a study's folder always says how "
            "its results were made. Edit config/config.yaml instead."
        )


def command(step: str) -> list[str]:
    """-P keeps the study's folder off the import path."""
    return [sys.executable, "-P", "-m", "hiddenpop.pipeline.script", str(script_file(step))]


def earlier(job: str) -> Callable[[Any], list[str]]:
    """An input function: the receipts of the jobs whose results this one reads."""
    return lambda wildcards: [receipt_file(j).as_posix() for j in _told(job, wildcards)["after"]]


def needs(job: str, *, megabytes: int = 1000, minutes: int = 10) -> dict[str, Callable[..., int]]:
    """A job's resources on a cluster: a floor, and more for each megabyte of its largest input.

    A retry doubles them.
    """

    def scaled(floor: int, per_megabyte: float) -> Callable[..., int]:
        def resource(wildcards: Any, attempt: int) -> int:
            size = _told(job, wildcards)["input_bytes"] / 1e6
            return round(floor + per_megabyte * size) * 2 ** (attempt - 1)

        return resource

    return {"mem_mb": scaled(megabytes, 5), "runtime": scaled(minutes, 0.05)}


def _told(job: str, wildcards: Any) -> dict[str, Any]:
    return json.loads(job_file(job.format(**wildcards)).read_bytes())
