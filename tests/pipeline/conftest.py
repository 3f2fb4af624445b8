import json
import os
import shutil

import pytest

from hiddenpop.example.country import INJECTORS, LATEST, TOWNS
from hiddenpop.example.rds import simulate_round
from hiddenpop.study.targets import Target

CONFIG = """\
title: Two simulated towns
layouts:
  bbs:
    design: rds
    id: pid
    recruiter: recruiter_id
    degree: network_size
    date: interview_date
    missing: {network_size: [999]}
    indicators:
      hiv: {column: hiv_result, positive: [Positive]}
      tested: {column: tested_6m, positive: [1]}
"""
HOOK = """\
import os, sys, traceback
{constants}

def is_in(function):
    return any(frame.f_code.co_name == function for frame, _ in traceback.walk_stack(None))

def hook(event, details):
    if event not in ("open", "os.rename", "os.remove"):
        return
    named = details[:2] if event == "os.rename" else details[:1]
    paths = [os.path.abspath(path) for path in named if isinstance(path, (str, os.PathLike))]
{body}
sys.addaudithook(hook)
"""


@pytest.fixture(scope="session")
def two_towns():
    """The files of a small simulated study."""
    north, south = (simulate_round(Target(INJECTORS, town, LATEST)).file for town in TOWNS)
    return {
        "config/config.yaml": CONFIG,
        "config/surveys.csv": """\
            survey,file,layout,population,area,year
            north,data/raw/north.csv,bbs,PWID,North,2026
            south,data/raw/south.csv,bbs,PWID,South,2026
            """,
        "config/experts.csv": """\
            population,area,year,expert,low,median,high
            PWID,North,,A,200,600,1500
            PWID,South,,A,150,400,1000
            """,
        "config/multipliers.csv": "survey,indicator,count\nnorth,tested,180\n",
        "data/raw/north.csv": north,
        "data/raw/south.csv": south,
    }


@pytest.fixture(scope="session")
def finished(tmp_path_factory, two_towns, write_study, hiddenpop):
    """That study after a clean run. Tests must not change it."""
    root = write_study(tmp_path_factory.mktemp("finished"), two_towns)
    hiddenpop("run", root, "--cores", "1")
    return root


@pytest.fixture
def study(finished, tmp_path):
    """A copy to change."""
    return shutil.copytree(finished, tmp_path / "study")


@pytest.fixture
def fresh(two_towns, write_study, tmp_path):
    return write_study(tmp_path / "fresh", two_towns)


@pytest.fixture(scope="session")
def copy_of_package(checkout):
    """With its src on PYTHONPATH, the copy is what runs."""

    def copy(home):
        for part in ("src", "workflow", "profiles"):
            shutil.copytree(checkout / part, home / part)
        shutil.copy(checkout / "Snakefile", home)
        return home

    return copy


@pytest.fixture(scope="session")
def contents():
    def read(root, pattern="reports/**/*"):
        files = {p.relative_to(root): p.read_bytes() for p in root.glob(pattern) if p.is_file()}
        assert files
        return files

    return read


@pytest.fixture(scope="session")
def summary():
    return lambda root: json.loads((root / "data/processed/summary.json").read_bytes())


@pytest.fixture(scope="session")
def edit():
    def replace(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    return replace


@pytest.fixture
def meddling(tmp_path):
    """An environment in which something else acts on the study's files during a run."""

    def environment(body, source=None, **constants):
        folder = tmp_path / "meddling"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        lines = "\n".join(f"{name} = {value!r}" for name, value in constants.items())
        (folder / "sitecustomize.py").write_text(HOOK.format(constants=lines, body=body))
        paths = [folder, source, os.environ.get("PYTHONPATH")]
        return {**os.environ, "PYTHONPATH": os.pathsep.join(str(path) for path in paths if path)}

    return environment
