"""What the Snakefile and its rules call."""

import atexit
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from hiddenpop.errors import BusyError, InputError
from hiddenpop.pipeline.code import script_file
from hiddenpop.pipeline.job import job_file, receipt_file
from hiddenpop.pipeline.launch import prepare, sole_use, tidy
from hiddenpop.pipeline.looking import stand_in
from hiddenpop.pipeline.options import only_looks, parse_options, refuse_overrides
from hiddenpop.pipeline.outcome import Outcome

_prepared = ContextVar("prepared", default=False)


@contextmanager
def prepared_by_caller() -> Iterator[None]:
    """Within this block the Snakefile leaves the start and the end of the run to its caller."""
    token = _prepared.set(True)
    try:
        yield
    finally:
        _prepared.reset(token)


def start(workflow: Any) -> Callable[..., None]:
    """Check the study and write its job files. Gives what to call when the jobs have ended."""
    root = Path.cwd()
    if _prepared.get() or not workflow.is_main_process:
        return lambda fault=None: None
    with chdir(workflow.workdir_init):
        options = parse_options(sys.argv[1:])
    looks = only_looks(options)
    end = Outcome.show if looks else Outcome.announce
    held = ExitStack()
    atexit.register(held.close)
    try:
        refuse_overrides(options)
        if looks:
            held.enter_context(chdir(held.enter_context(stand_in(root))))
            return lambda fault=None: None
        if options.no_hooks:
            raise InputError("--no-hooks is not taken, since a run checks its results in a hook.")
        held.enter_context(sole_use(root))
        due = prepare(root)
    except InputError as error:
        sys.exit(end(Outcome("bad_input", list(error.problems)), root))
    except BusyError as error:
        sys.exit(end(Outcome("busy", [str(error)]), root))

    def finish(fault: str | None = None) -> None:
        tidy(root)
        if code := Outcome.of_run(root, due, fault=fault).announce(root):
            sys.exit(code)

    return finish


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
