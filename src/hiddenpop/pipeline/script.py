"""Starting and ending a job's script quickly: `python -m hiddenpop.pipeline.script SCRIPT JOB`.

Collecting garbage among the libraries' imports, and taking them apart at exit, would cost a
third of a usual job's time.
"""

import gc
import os
import runpy
import signal
import sys

if __name__ == "__main__":
    # Ctrl-C reaches every job, and each would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    runpy.run_path(sys.argv.pop(1))
    os._exit(0)
