import os
from pathlib import Path

import pytest
from hypothesis import settings

CHECKOUT = Path(__file__).resolve().parents[1]

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets and of what the R packages compute on them."""
    folder = CHECKOUT / os.environ.get("HIDDENPOP_REFERENCE", "../shared")
    if not (folder / "expected").is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"No reference data in {folder}; set HIDDENPOP_REFERENCE to its folder.")
    return folder.resolve()
