"""Warm Python processes, so that the libraries are imported once a core and not once a job.

A process pool would fail every job when one worker is killed, and its workers would outlive a
killed parent.
"""

import atexit
import gc
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")} | {
    "VECLIB_MAXIMUM_THREADS": "1"
}
_idle: queue.LifoQueue[subprocess.Popen[str]] = queue.LifoQueue()


def run_in_worker(job: str, inputs: Sequence[str], outputs: Sequence[str]) -> bool:
    """Whether the job was done. Snakemake's --cores bounds the callers, and so the processes."""
    worker = _take()
    assert worker.stdin and worker.stdout
    with suppress(OSError):
        print(json.dumps([job, inputs, outputs]), file=worker.stdin, flush=True)
    if answer := worker.stdout.readline():
        _idle.put(worker)
    else:
        worker.communicate()
    return bool(answer and json.loads(answer))


@atexit.register
def dismiss_workers() -> None:
    while not _idle.empty():
        _idle.get().communicate()


def _take() -> subprocess.Popen[str]:
    with suppress(queue.Empty):
        while (worker := _idle.get_nowait()).poll() is not None:
            worker.communicate()
        return worker
    # -P keeps the study's folder off the import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD,
        text=True,
    )


def _serve() -> None:
    # Ctrl-C reaches every worker, and each would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Jobs must not read from the two pipes, or print into them.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    # By default the collector would walk the libraries' objects again and again, to free nothing.
    gc.set_threshold(100_000)
    # Snakemake's own process needs none of the statistics that this imports.
    from hiddenpop.runner.execute import execute

    while True:
        print(json.dumps(execute(*json.loads(waiting.get()))), file=answers, flush=True)


def _listen(requests: TextIO, waiting: queue.SimpleQueue[str]) -> None:
    """The pipe closes when the parent ends, however it ends, and the job at work ends with it."""
    try:
        for line in requests:
            waiting.put(line)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
