"""What `check` finds wrong stops a run too, or is among its warnings."""

import pandas as pd
import pytest

from hiddenpop.cli import main

SURVEYS = "survey,file,layout,population,area,year,where\ns,data/raw/north.csv,bbs,PWID,North,2026,"
AREAS = "population,area,adults\nPWID,North,"


@pytest.fixture
def changed(two_towns, write_study, tmp_path):
    north = two_towns["data/raw/north.csv"]
    files = two_towns | {
        "config/surveys.csv": SURVEYS,
        "config/experts.csv": "population,area,expert,median\nPWID,North,A,600\n",
        "config/multipliers.csv": "survey,indicator,count\n",
        "copy.csv": north,
        "saved_anew.csv": north.iloc[::-1, ::-1].assign(remark="x"),
        "lists.csv": "a,b\n1,0\n0,1\n1,1\n0,0\n",
        "lists_again.csv": "a,b\n1,0\n0,1\n1,1\n0,0\n",
    }
    return lambda changes: write_study(tmp_path, files | changes)


def second(row, first=""):
    return {"config/surveys.csv": f"{SURVEYS}{first}\nt,{row}\n"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (second("data/raw/north.csv,bbs,PWID,North,2026,"), "would count them twice"),
        (second("./data/raw/../raw/north.csv,bbs,PWID,South,2026,"), "of another area"),
        (second("copy.csv,bbs,PWID,North,2024,"), "the same answers"),
        (second("saved_anew.csv,bbs,PWID,North,2026,"), "would count them twice"),
        (
            second("copy.csv,bbs,PWID,North,2026,tested_6m=1|0", "hiv_result=Negative"),
            "would count them twice",
        ),
        ({"config/areas.csv": AREAS + "500"}, "fewer than every expert's"),
        (
            {"config/other_estimates.csv": "population,area,label,estimate\nPWID,North,Map,900"},
            "row 2: 'PWID, North' has no year",
        ),
        (
            {"config/captures.csv": "population,file\nMSM,lists.csv\nMSM,lists_again.csv"},
            "the same lists",
        ),
    ],
)
def test_check_refuses_what_would_give_a_wrong_size(changed, capsys, changes, message):
    assert main(["check", str(changed(changes))]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "is_shared"),
    [
        (second("data/raw/south.csv,bbs,PWID,North,2026,"), False),
        (second("copy.csv,bbs,PWID,,2026,"), True),
        (second("copy.csv,bbs,Women who inject,North,2026,"), True),
    ],
)
def test_other_people_a_whole_and_another_population_are_allowed(
    changed, capsys, changes, is_shared
):
    assert main(["check", str(changed(changes))]) == 0
    assert ("in another survey too" in capsys.readouterr().out) == is_shared


def test_a_run_stops_at_the_same_mistakes_in_the_same_words(changed, hiddenpop):
    changes = second("copy.csv,bbs,PWID,North,2026,") | {"config/areas.csv": AREAS + "60"}
    root = changed(changes | {"config/experts.csv": "population,expert,median\n"})
    checked, ran = (hiddenpop(command, root, expect=2).stderr for command in ("check", "run"))
    assert "fewer adults" in checked
    assert "count them twice" in checked
    assert set(checked.splitlines()) <= set(ran.splitlines())


def test_a_runs_results_hold_every_warning_of_check(changed, hiddenpop, two_towns):
    layout = "  homes: {design: probability, strata: stratum, cluster: psu}\n"
    root = changed(
        second("homes.csv,homes,Adults,North,2026,")
        | {
            "config/config.yaml": two_towns["config/config.yaml"] + layout,
            "homes.csv": "stratum,psu\n1,1\n1,2\n1,2\nTiny Island,3\n",
            "data/raw/north.csv": two_towns["data/raw/north.csv"].assign(hiv_result=""),
            "config/experts.csv": "population,area,year,expert,median\nPWID,North,2025,A,600\n",
            "config/multipliers.csv": "survey,indicator,count\ns,tested,2\n",
            "config/captures.csv": "population,file\nMSM,lists.csv",
        }
    )
    said = [line for line in hiddenpop("check", root).stdout.splitlines() if "Warning: " in line]
    hiddenpop("run", root, "--cores", "1")
    texts = pd.read_parquet(root / "data/processed/results/warnings.parquet")["text"]
    assert len(said) == len(texts) >= 5
    for text in texts:
        assert any(text.partition(" Questions:")[0] in line for line in said)
    assert "Tiny Island" in "".join(said)
    assert "Tiny Island" not in "".join(texts)
