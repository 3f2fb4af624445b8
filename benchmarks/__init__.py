"""Speed and calibration, each run as `python -m benchmarks.NAME`."""

import os

# Ratios compare one core with one core. This must come before numpy is imported.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
