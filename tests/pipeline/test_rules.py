"""The rules name real files, so Snakemake's own options mean what they say."""

import pandas as pd

from hiddenpop.runner.launch import Run
from hiddenpop.steps.declared import TABLES


def test_a_file_as_the_target_makes_only_what_it_needs(
    fresh, finished, hiddenpop, summary, contents
):
    hiddenpop("run", fresh, "data/processed/weight/north/weights.parquet")
    assert summary(fresh)["jobs_run"] == ["ingest/north", "weight/north"]
    assert len(pd.read_parquet(fresh / "data/processed/weight/north/weights.parquet")) == 100

    hiddenpop("run", fresh, "data/processed/results/sizes.parquet")
    assert Run(fresh).due == ["report"]
    assert not (fresh / "reports").exists()

    hiddenpop("run", fresh, "reports/report.html")
    assert summary(fresh)["jobs_run"] == ["report"]
    assert contents(fresh) == contents(finished)


def test_a_file_of_no_job_is_refused(study, hiddenpop):
    said = hiddenpop("run", study, "data/processed/sspse/east/evidence.parquet", expect=2).stderr
    assert "no job sspse/east" in said


def test_delete_all_output_leaves_no_table_or_report_but_the_users(study, hiddenpop):
    own = {study / "reports/figures/mine.svg", study / "data/processed/results/mine.parquet"}
    for path in own:
        path.write_text("mine")
    hiddenpop("run", study, "--delete-all-output")
    assert {*study.rglob("*.parquet"), *study.glob("re*/**/[!.]*.*")} == own


def test_a_users_file_with_a_tables_name_is_not_removed(fresh, hiddenpop):
    mine = fresh / "data/processed/results/warnings.parquet"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert "warnings.parquet is not hiddenpop's" in hiddenpop("run", fresh, expect=2).stderr
    assert mine.read_text() == "mine"


def test_the_rules_gather_just_the_declared_tables(finished):
    assert {path.stem for path in finished.glob("data/processed/results/*.parquet")} == {*TABLES}


def test_a_table_that_does_not_apply_has_its_columns_and_is_not_published(finished):
    pools = pd.read_parquet(finished / "data/processed/results/pools.parquet")
    assert pools.empty and "effective_n" in pools
    assert not (finished / "reports/tables/pools.csv").exists()
