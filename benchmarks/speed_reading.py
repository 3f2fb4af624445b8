"""Reading 20 columns of a wide file, and ingesting surveys at the limits. All data are simulated.

Each reading runs in a process of its own, so that its peak memory is its own.
Usage: python -m benchmarks.speed_reading [ROWS]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat

from benchmarks.common import print_table

NAMES = [f"V{i}" for i in range(330)]
WANTED = NAMES[5::17]
_TIMED = """
import json, time
from pathlib import Path
import pandas, pyarrow.csv, pyreadstat
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.study.layouts import Layout, RdsLayout
from hiddenpop.study.surveys import SurveyFile
from hiddenpop.tables.read import read_table
path, wanted = Path({path!r}), {wanted!r}
start = time.process_time()
{call}
seconds = time.process_time() - start
# Unlike getrusage, this does not count the memory of the parent process.
status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
print(json.dumps([seconds, int(status["VmHWM"].split()[0]) / 1024]))
"""
OURS = "table = read_table(path, columns=wanted); [table.numbers(name) for name in wanted]"
BARE = {
    "csv": "pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False), "
    "convert_options=pyarrow.csv.ConvertOptions(include_columns=wanted)).to_pandas()",
    "xpt": "pyreadstat.read_xport(path, usecols=wanted)",
}
PANDAS = "pandas.read_csv(path, usecols=wanted)"
INDICATORS = "indicators={'hiv': {'column': 'hiv', 'positive': 1}}, by='area'"
LAYOUTS = {
    "RDS, one chain": "RdsLayout(design='rds', id='id', recruiter='recruiter', degree='degree', "
    f"{INDICATORS})",
    "other": f"Layout(id='id', {INDICATORS})",
}


def measure(call: str, path: Path, *, repeats: int = 1) -> tuple[float, float]:
    """The least CPU seconds of a call, and its peak megabytes."""
    script = _TIMED.format(path=str(path), wanted=WANTED, call=call)
    runs = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(repeats)]
    return min(tuple(json.loads(run)) for run in runs)


def write_wide(path: Path, rows: int, rng: np.random.Generator) -> None:
    """Answer codes with blanks, and a weight. Blocks of rows are drawn from a pool of 15,000."""
    pool = rng.choice([1, 2, 3, 7, 9, 88, 365, np.nan], size=(15_000, len(NAMES)))
    pool[:, NAMES.index(WANTED[-1])] = rng.lognormal(5, 1, len(pool)).round(6)
    frame = pd.DataFrame(pool, columns=NAMES)
    if path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.table(frame), path)
        head, *records = path.read_bytes().splitlines(keepends=True)
    else:
        pyreadstat.write_xport(frame, path, file_format_version=5)
        data, width = path.read_bytes(), 8 * len(NAMES)
        start = data.index(b"HEADER RECORD*******OBS") + 80
        head = data[:start]
        records = [data[at : at + width] for at in range(start, start + len(pool) * width, width)]
    with path.open("wb") as file:
        file.write(head)
        file.writelines(records[i] for i in rng.integers(len(records), size=rows))


def write_chain(path: Path, rows: int, rng: np.random.Generator) -> None:
    ids = rng.permutation(rows)
    columns = {"id": ids + 1, "recruiter": ids, "degree": rng.integers(2, 50, rows)}
    answers = {"hiv": rng.integers(2, size=rows), "area": rng.integers(12, size=rows)}
    pyarrow.csv.write_csv(pa.table(columns | answers), path)


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 450_000
    rng, wide, limits = np.random.default_rng(), [], []
    with tempfile.TemporaryDirectory() as folder:
        for suffix, bare in BARE.items():
            path = Path(folder, f"wide.{suffix}")
            write_wide(path, rows, rng)
            repeats = 3 if suffix == "csv" else 1
            seconds, memory = measure(OURS, path, repeats=repeats)
            for call in [bare, PANDAS] if suffix == "csv" else [bare]:
                theirs, _ = measure(call, path, repeats=repeats if call == bare else 1)
                wide.append(
                    {
                        "format": suffix,
                        "file MB": path.stat().st_size / 1e6,
                        "CPU s": seconds,
                        "peak MB": memory,
                        "bare reader": call.partition("(")[0],
                        "its CPU s": theirs,
                        "ratio": seconds / theirs,
                    }
                )
            path.unlink()
        print_table(f"Reading {len(WANTED)} columns of {rows:,} × {len(NAMES)}", wide)
        for design, sizes in [
            ("RDS, one chain", (10_000, 100_000)),
            ("other", (500_000, 5_000_000)),
        ]:
            for size in sizes:
                write_chain(path := Path(folder, "survey.csv"), size, rng)
                call = f"ingest_survey(path.parent, SurveyFile(file=path.name), {LAYOUTS[design]})"
                seconds, memory = measure(call, path)
                limits.append({"survey": design, "rows": size, "CPU s": seconds, "peak MB": memory})
        print_table("Ingesting a survey", limits)


if __name__ == "__main__":
    main()
