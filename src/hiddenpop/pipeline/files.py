"""Where things are in a study's folder, and how they are written there."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

PROCESSED = Path("data/processed")
JOBS = PROCESSED / "jobs"
PROBLEMS = PROCESSED / "problems"
RESULTS = PROCESSED / "results"
SUMMARY = PROCESSED / "summary.json"
MANIFEST = RESULTS / "manifest.json"
HEADLINE = PROCESSED / "report" / "headline.json"
ESTIMATES = PROCESSED / "report" / "estimates.json"
PUBLIC = PROCESSED / "report" / "public.json"
"""The manifest and the estimates as a release would hold them."""
LOGS = Path("logs")
REPORTS = Path("reports")
RESTRICTED = Path("restricted")
RELEASES = Path("releases")
STAGING = ".partial"


def workflow_home() -> Path:
    """The folder with the Snakefile: inside an installed package, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1]
    is_checkout = package.parent.name == "src" and (checkout / "Snakefile").exists()
    return checkout if is_checkout else package / "bundled"


def as_json(value: object) -> bytes:
    """Keys keep their order, since the order of a layout's indicators is that of the report."""
    return (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_whole(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files so that each is whole or absent, and a full disk replaces none of them."""
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        for number, content in enumerate(files.values()):
            (staging / str(number)).write_bytes(content)
        for number, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / str(number)).replace(folder / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
