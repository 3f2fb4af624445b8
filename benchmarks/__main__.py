"""Run every benchmark of one kind, each in a process of its own, with its peak memory."""

import os
import subprocess
import sys
from pathlib import Path

failed = []
for path in sorted(Path(__file__).parent.glob(f"{sys.argv[1]}_*.py")):
    print(f"\n## python -m benchmarks.{path.stem}", flush=True)
    process = subprocess.Popen([sys.executable, "-m", f"benchmarks.{path.stem}"])
    _, status, usage = os.wait4(process.pid, 0)
    print(f"\nPeak memory, peers included: {usage.ru_maxrss / 1024:,.0f} MB", flush=True)
    if status:
        failed.append(path.stem)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
