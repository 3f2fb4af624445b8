"""Finding our files in a folder that has no list of them, as version 0.2.0 left every folder."""

import json
import re
from pathlib import Path

from hiddenpop.pipeline.files import REPORTS, RESTRICTED, write_whole
from hiddenpop.pipeline.job import output_folders, receipt_file
from hiddenpop.pipeline.owned import LIST, listing, owned_files

# The tables of 0.2.0. Later ones are always listed, so they do not belong here.
_PUBLISHED = (
    "area_indicators|area_sizes|associations|balance|capture_counts|capture_models|captures|"
    "combined_indicators|comparisons|covariates|diagnostics|fieldwork_indicators|fieldwork_sizes|"
    "findings|hold_out|indicators|list_dependence|national|network_sizes|plan_advice|plan_designs|"
    "plan_starts|pools|recaptures|recruitment_by_wave|regression_models|regressions|round_changes|"
    "samples|scale_up_degrees|scale_up_groups|size_sensitivity|sizes|spreads|surveys|targets|trends"
)
_UNPUBLISHED = (
    "area_indicators_private|bottlenecks|convergence|degree_by_enrolment|differential_activity|"
    "distributions|evidence|heaping|homophily|imputed|network_fit|overlap|plan_values|"
    "recruitment_by_seed|respondents|sensitivity|survey_doubts|trees|variants|weights"
)
_PROCESSED = re.compile(
    rf"({_PUBLISHED}|{_UNPUBLISHED})\.parquet|(manifest|headline|estimates)\.json"
)
_REPORTED = re.compile(
    rf"tables/({_PUBLISHED})\.csv|report\.html|results\.xlsx|report(-volume-\d+)?\.pdf"
)
_FIGURE = re.compile(r"figures/\d{3,}-[a-z0-9-]*\.svg")


def list_unlisted(root: Path, job: str) -> None:
    """List the files that the job's receipt names or, if that is gone too, that 0.2.0 named so.

    A failed or killed run of 0.2.0, and even a dry run, took receipts away and left their files.
    """
    try:
        vouched = [*map(Path, json.loads((root / receipt_file(job)).read_bytes())["files"])]
    except (FileNotFoundError, ValueError):
        vouched = None
    for folder in output_folders(job):
        listed = {*owned_files(root / folder)}
        if vouched is not None:
            found = {p.relative_to(folder).as_posix() for p in vouched if p.is_relative_to(folder)}
        else:
            found = set() if listed or folder == RESTRICTED else _by_name(root, folder)
        if not listed and folder not in (REPORTS, RESTRICTED):
            # 0.2.0 kept this among a job's results, and out of its receipt.
            found.add("memory.json")
        if more := {name for name in found - listed - {LIST} if (root / folder / name).is_file()}:
            write_whole(root / folder, {LIST: listing(listed | more)})


def _by_name(root: Path, folder: Path) -> set[str]:
    home = root / folder
    names = {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()}
    if folder != REPORTS:
        return {*filter(_PROCESSED.fullmatch, names)}
    # Every report has these, so without them the folder is the user's own.
    if names.isdisjoint(("report.html", "tables/sizes.csv")):
        return set()
    figures = {name for name in filter(_FIGURE.fullmatch, names) if _is_drawn(home / name)}
    return {*filter(_REPORTED.fullmatch, names), *figures}


def _is_drawn(path: Path) -> bool:
    """Matplotlib's own output has line breaks here, and ours has none."""
    return b'</defs><g id="figure_1">' in path.read_bytes()
