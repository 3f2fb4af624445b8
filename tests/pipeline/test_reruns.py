import os
import shutil
import subprocess
import sys

import pytest

from hiddenpop.runner.launch import Run

CLOSING = {"triangulate", "results", "report"}
COUNTED = {"multiplier/north"}


def own(survey):
    return {f"{step}/{survey}" for step in ("ingest", "weight", "sspse")}


def due(root):
    """Leaves aside the jobs that only sum over the others."""
    return {job for job in Run(root).due if "/" in job or job in CLOSING}


def snakemake_would_run(hiddenpop, root):
    return "Nothing to be done" not in hiddenpop("run", root, "--dry-run").stdout


def test_nothing_reruns_after_nothing(study, hiddenpop, summary):
    said = hiddenpop("run", study).stdout
    assert summary(study)["jobs_run"] == []
    assert "PWID, North, 2026: about" in said
    assert str(study / "reports" / "report.html") in said


def test_nothing_reruns_after_a_touch(study, hiddenpop):
    for order, path in enumerate(sorted(study.rglob("*"), reverse=True)):
        os.utime(path, (1e9 + order, 1e9 + order))
    assert not snakemake_would_run(hiddenpop, study)


def test_nothing_reruns_in_a_copy_without_snakemakes_records(study, hiddenpop, tmp_path):
    copy = shutil.copytree(study, tmp_path / "a copy", copy_function=shutil.copy)
    shutil.rmtree(copy / ".snakemake")
    assert not snakemake_would_run(hiddenpop, copy)


def test_nothing_reruns_after_a_comment(study, edit):
    edit(study / "config/config.yaml", "layouts:", "# A comment.\nlayouts:")
    assert due(study) == set()


def test_a_replaced_file_with_an_older_date_reruns_its_survey(study, hiddenpop, edit, summary):
    before = (study / "reports/tables/indicators.csv").read_text(encoding="utf-8")
    edit(study / "data/raw/south.csv", "Higher,Negative", "Higher,Positive")
    os.utime(study / "data/raw/south.csv", (1e9, 1e9))
    assert due(study) == own("south") | CLOSING
    hiddenpop("run", study)
    assert own("south") <= set(summary(study)["jobs_run"])
    assert (study / "reports/tables/indicators.csv").read_text(encoding="utf-8") != before


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("experts.csv", "200,600", "200,700", {"weight/north"} | COUNTED | CLOSING),
        ("experts.csv", "200,600", "250,600", CLOSING),
        ("multipliers.csv", "180", "190", COUNTED | CLOSING),
        ("config.yaml", "Two simulated", "Some", {"results", "report"}),
        (
            "config.yaml",
            "layouts:",
            "sspse: {error_model: cmp}\nlayouts:",
            {"sspse/north", "sspse/south"} | CLOSING,
        ),
    ],
)
def test_a_setting_reruns_only_what_it_affects(study, edit, file, old, new, expected):
    edit(study / "config" / file, old, new)
    assert due(study) == expected


def test_a_new_round_reruns_only_itself_and_the_sums(study, edit):
    shutil.copy(study / "data/raw/south.csv", study / "data/raw/next.csv")
    edit(
        study / "config/surveys.csv", "year\n", "year\nnext,data/raw/next.csv,bbs,PWID,South,2028\n"
    )
    assert due(study) == own("next") | CLOSING


def test_a_deleted_or_altered_output_is_made_again(study):
    (study / "reports/report.pdf").unlink()
    assert due(study) == {"report"}
    (study / "data/processed/sspse/north/evidence.parquet").write_bytes(b"cut off")
    assert due(study) == {"sspse/north"} | CLOSING


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("report/templates/pdf.typ", {"report"}),
        ("size/sspse/likelihood.py", {"sspse/north", "sspse/south"} | CLOSING),
        ("tables/delimited.py", own("north") | own("south") | COUNTED | CLOSING),
        ("steps/rounds/chapter.py", {"report"}),
        ("commands/init.py", set()),
    ],
)
def test_a_change_of_code_reruns_the_steps_that_import_it(
    study, copy_of_package, tmp_path, module, expected
):
    copy_of_package(tmp_path)
    with (tmp_path / "src/hiddenpop" / module).open("a") as file:
        file.write("\n")
    ask = "import pathlib, hiddenpop.runner.launch as l; print(*l.Run(pathlib.Path()).due)"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "src")}
    said = subprocess.check_output(
        [sys.executable, "-c", ask], cwd=study, env=environment, text=True
    )
    assert {job for job in said.split() if "/" in job or job in CLOSING} == expected
