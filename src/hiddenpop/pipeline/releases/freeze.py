"""Freezing a study's current results as a release."""

import json
import re
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from hiddenpop.errors import InputError
from hiddenpop.pipeline.cache import is_current, job_texts
from hiddenpop.pipeline.files import (
    ESTIMATES,
    MANIFEST,
    RELEASES,
    REPORTS,
    as_json,
    digest,
    remove,
    write_whole,
)
from hiddenpop.pipeline.job import job_file, receipt_file
from hiddenpop.pipeline.jobs.all import all_jobs
from hiddenpop.pipeline.releases.stored import FORMAT, RECORD, Release, records
from hiddenpop.report.spreadsheets import render_csv
from hiddenpop.study.config_file import find_config
from hiddenpop.study.sheets import SHEETS, sheet_columns
from hiddenpop.study.study import Study


def current_results(study: Study) -> Release:
    """The results as a release would hold them, or a refusal if they are stale."""
    root = study.root
    *jobs, report = all_jobs(study)
    if (root / job_file("report")).exists():
        # A release made since the last run changes the next report, but makes nothing stale.
        told = json.loads((root / job_file("report")).read_bytes())["spec"]
        report = replace(report, spec={**report.spec, "release": told["release"]})
    texts = job_texts(root, [*jobs, report])
    if not all(is_current(root, job, texts[job]) for job in ("results", "report")):
        raise InputError(
            "The results are stale or missing: the data, settings, software or reports/ have "
            f"changed since the last complete run. Run 'hiddenpop run {root}' first."
        )
    return Release("", *(json.loads((root / path).read_bytes()) for path in (MANIFEST, ESTIMATES)))


def freeze(study: Study, name: str) -> Path:
    """Only what the report's job published is copied, and so nothing private."""
    root, earlier = study.root, records(study.root)
    if not re.fullmatch(r"\w([\w .-]{0,60}\w)?", name):
        raise InputError(f"'{name}' cannot name a folder. Use letters, digits, '-' and '.'.")
    folder = root / RELEASES / name
    if folder.exists() or name.casefold() in map(str.casefold, earlier):
        raise InputError(
            f"The release '{name}' exists, and is never overwritten. Pick another name."
        )
    now = current_results(study)
    published = map(Path, json.loads((root / receipt_file("report")).read_bytes())["files"])
    files = {
        **{
            path.relative_to(REPORTS).as_posix(): (root / path).read_bytes()
            for path in published
            if path.is_relative_to(REPORTS)
        },
        **_sheets(study),
        "config/config.yaml": find_config(root).read_bytes(),
        "manifest.json": as_json(now.manifest),
        "estimates.json": as_json(now.estimates),
    }
    record = {
        "format": FORMAT,
        "number": 1 + max((each["number"] for each in earlier.values()), default=0),
        "frozen_on": date.today().isoformat(),
        "hiddenpop": version("hiddenpop"),
        "checksums": {file: digest(content) for file, content in files.items()},
    }
    # Git would otherwise change line ends on Windows, and with them the checksums.
    files |= {RECORD: as_json(record), ".gitattributes": b"* -text\n"}
    staging = folder.with_name(".partial")
    remove(staging)
    write_whole(staging, files)
    return staging.rename(folder)


def _sheets(study: Study) -> dict[str, bytes]:
    """Written afresh, since a workbook's other tabs and columns may hold anything."""
    files = {}
    for model in SHEETS:
        if rows := [row.model_dump() for row in study.rows if isinstance(row, model)]:
            covariates = pd.DataFrame([row.get("covariates", {}) for row in rows])
            table = pd.DataFrame(rows)[sheet_columns(model)].join(covariates)
            files[f"config/{model.sheet_name}.csv"] = render_csv(table)
    return files
