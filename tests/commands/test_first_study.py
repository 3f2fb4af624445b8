import shutil

import pandas as pd
import pytest


def test_the_jazz_survey_runs_to_a_report_that_says_how_little_it_tells(
    reference, hiddenpop, tmp_path
):
    shutil.copytree(
        reference / "studies/nyjazz/config", tmp_path / "config", copy_function=shutil.copyfile
    )
    (tmp_path / "config").chmod(0o755)
    (tmp_path / "data/raw").mkdir(parents=True)
    shutil.copyfile(reference / "data/rds/nyjazz.csv", tmp_path / "data/raw/nyjazz.csv")
    assert "Weak" in hiddenpop("run", tmp_path).stdout

    def result(name):
        return pd.read_parquet(tmp_path / f"data/processed/results/{name}.parquet")

    assert result("surveys")[["n", "seeds", "waves"]].values.tolist() == [[264, 13, 11]]
    counts = result("findings").set_index("kind")["count"]
    assert (counts["orphan"], counts["missing_degree"]) == (3, 21)
    assert counts["coupon_reused"] > 0
    sizes = result("sizes").set_index("method")
    assert list(sizes.index) == ["sspse", "sspse_plain", "consensus"]
    assert sizes.loc["sspse", "status"] == "doubtful"
    assert "says little" in (tmp_path / "reports/report.html").read_text(encoding="utf-8")
    assert not {"rows", "message"} & set(pd.read_csv(tmp_path / "reports/tables/findings.csv"))


def test_a_new_study_runs_as_proposed(checkout, hiddenpop, tmp_path):
    file, root = checkout / "data/raw/simulated/pwid_lomvik_2026.csv", tmp_path / "study"
    hiddenpop("init", root, file)
    assert "/data/" in (root / ".gitignore").read_text().split()
    assert "100 people" in hiddenpop("check", root).stdout
    assert "No estimate" in hiddenpop("run", root).stdout
    sspse = pd.read_csv(root / "reports/tables/sizes.csv").iloc[0]
    assert pd.isna(sspse["estimate"])
    assert sspse["lower"] >= 100
    assert "Choose a new folder" in hiddenpop("example", root, expect=2).stderr


def test_check_lists_mistakes_in_settings_sheets_and_data_at_once(write_study, hiddenpop, tmp_path):
    files = {
        "config/config.yaml": """\
            titel: x
            layouts:
              a: {design: rds, id: id, recruiter: by, degree: net,
                  indicators: {hiv: {column: hiv, positive: 1}}}
            """,
        "config/surveys.csv": "survey,file,layout\ns,s.csv,a\nt,t.csv,a\n",
        "config/experts.csv": "population,expert,low,median\ns,A,9,5\n",
        "s.csv": "My survey\nid,by,net,hiv\n1,,3,1\n2,1,-4,0\n3,1,5,88\n",
    }
    said = hiddenpop("check", write_study(tmp_path, files), expect=2).stderr.splitlines()
    expected = ["'titel'", "experts.csv, row 2", "no file t.csv", "'88' (row 5)", "row 4"]
    assert [part for part in expected if not any(part in line for line in said)] == []
    assert len(said) == len(expected)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_folder_that_is_no_study_says_so_and_stays_untouched(hiddenpop, tmp_path, command):
    assert "not a study" in hiddenpop(command, tmp_path, expect=2).stderr
    assert list(tmp_path.iterdir()) == []
