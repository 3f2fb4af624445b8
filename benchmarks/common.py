"""Timing, calling R peers and printing tables."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

CHECKOUT = Path(__file__).resolve().parents[1]
REFERENCE = CHECKOUT / os.environ.get("HIDDENPOP_REFERENCE", "../shared")


def cpu_seconds(call: Callable[[], object], *, repeats: int = 3) -> float:
    """The median CPU time of a call."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return statistics.median(times)


def print_growth(title: str, jobs: Callable[[int], dict[str, Callable[[], object]]]) -> None:
    """`jobs` gives the calls to time, by name, at a multiple of the usual size."""
    usual, large = jobs(1), jobs(10)
    rows = [
        {
            "job": name,
            "CPU ms": 1000 * cpu_seconds(call, repeats=7),
            "at ten times the size": 1000 * cpu_seconds(large[name]),
        }
        for name, call in usual.items()
    ]
    print_table(title, rows)


def run_peer(
    package: str, call: str, *, setup: str = "", answer: str = "NULL", **frames: pd.DataFrame
) -> tuple[float, Any] | None:
    """Time an R call in a process of its own; None if the package is missing or the call fails.

    Each of `frames` is a data frame in R. Gives the CPU seconds of `call` alone, and the value of
    `answer`, an R expression in which `result` is what the call returned.
    """
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in frames.items():
            frame.to_csv(Path(folder, f"{name}.csv"), index=False)
        script = [
            f"library({package}); set.seed(1)",
            *(f"{name} <- read.csv('{name}.csv')" for name in frames),
            setup,
            f"spent <- system.time(result <- {{{call}}})",
            f"out <- list(seconds = spent[[1]] + spent[[2]], answer = {answer})",
            "jsonlite::write_json(out, 'out.json', auto_unbox = TRUE, digits = NA)",
        ]
        Path(folder, "peer.R").write_text("\n".join(script))
        done = subprocess.run(["Rscript", "peer.R"], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            print(f"{package} did not run: {done.stderr.strip()[-200:]}")
            return None
        out = json.loads(Path(folder, "out.json").read_text())
    return out["seconds"], out["answer"]


def print_table(title: str, rows: list[dict[str, object]]) -> None:
    """Print rows as a Markdown table."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        return "–" if value is None else str(value)

    columns = list(dict.fromkeys(name for row in rows for name in row))
    body = [[cell(row.get(name)) for name in columns] for row in rows]
    print(f"\n### {title}\n")
    for line in [columns, ["---"] * len(columns), *body]:
        print("| " + " | ".join(line) + " |", flush=True)
