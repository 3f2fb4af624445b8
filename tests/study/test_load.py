import pandas as pd
import pytest

from hiddenpop.errors import InputError
from hiddenpop.steps.load import load_study
from hiddenpop.study.targets import Target

CONFIG = """\
title: Santé des populations clés, à Thiès et Kédougou
layouts:
  bbs:
    design: rds
    id: pid
    recruiter: rec
    degree: net
    indicators:
      art: {column: art, positive: [Yes, 007], negative: No}
"""
EXPERTS = "population,area,year,expert,low,median,high\nFSW,North,,A,1500,3000,9000\n"
FILES = {
    "config/config.yaml": CONFIG,
    "config/surveys.csv": "survey,file,layout,population,area,year\n"
    "s,data/raw/s.csv,bbs,FSW,North,2026\n",
    "config/experts.csv": EXPERTS,
    "data/raw/s.csv": "pid,rec,net,art\n1,,3,Yes\n",
}
NORTH = Target("FSW", "North", 2026)


@pytest.fixture
def load(tmp_path, write_study):
    def load_with(**sheets):
        files = {
            f"config/{name}.{'yaml' if name == 'config' else 'csv'}": text
            for name, text in sheets.items()
        }
        return load_study(write_study(tmp_path, FILES | files))

    return load_with


def test_yaml_values_stay_as_they_were_typed(load):
    art = load().settings.layouts["bbs"].indicators["art"]
    assert (art.positive, art.negative) == (["Yes", "007"], ["No"])


@pytest.mark.parametrize(
    "content",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.encode("utf-16"),
        CONFIG.encode("cp1252"),
        CONFIG.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        CONFIG.replace("\n", "\r\n").encode(),
        CONFIG.replace("title", "Title").replace("design: rds", "Design: RDS").encode(),
        (CONFIG + "level: 95%\n").encode(),
        ("---\n" + CONFIG + "seed:\nlevel: 0.95   # usual\n").encode(),
    ],
)
def test_settings_are_the_same_however_they_were_saved(load, tmp_path, content):
    clean = load().settings
    (tmp_path / "config/config.yaml").write_bytes(content)
    assert load_study(tmp_path).settings == clean


@pytest.mark.parametrize(
    "experts",
    [
        EXPERTS.replace(",", ";"),
        EXPERTS.replace("FSW,North", "ＦＳＷ,North."),
        EXPERTS.upper().replace(",A,", ", A ,"),
        "Experts' meeting\n\n" + EXPERTS + ",,,,,,\n",
        EXPERTS.replace("1500,3000,9000", '"1,500","3,000","9,000"'),
        EXPERTS.replace("high\n", "high,notes\n").replace("9000", "9000,by phone"),
    ],
)
def test_a_sheet_is_the_same_however_it_was_typed(load, experts):
    [expert] = load(experts=experts).experts_for(NORTH)
    assert (expert.expert, expert.low, expert.median, expert.high) == ("A", 1500, 3000, 9000)


def test_a_sheet_may_be_a_workbook_but_not_two_files(load, tmp_path):
    load()
    pd.read_csv(tmp_path / "config/experts.csv").to_excel(
        tmp_path / "config/Experts.xlsx", index=False
    )
    with pytest.raises(InputError, match="both"):
        load_study(tmp_path)
    (tmp_path / "config/experts.csv").unlink()
    assert load_study(tmp_path).expert_median(NORTH) == 3000


def test_a_row_for_one_year_replaces_that_experts_row_for_every_year(load):
    study = load(
        experts=EXPERTS + "FSW,North,2026,A,,4000,\nFSW,North,,B,,6000,\nMSM,East,,A,,50,\n"
    )
    assert study.expert_median(NORTH) == 5000
    assert study.expert_median(NORTH._replace(year=2020)) == 4500
    assert study.targets == (NORTH, Target("MSM", "East", None))


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        (
            {"config": CONFIG + "levle: 0.9\n"},
            "config.yaml: 'levle' is an unknown key. Did you mean 'level'",
        ),
        ({"config": CONFIG + "level: 5\n"}, "'level': should be less than 1"),
        ({"config": CONFIG + "    missing: [888]\n"}, "Write it like `missing: {network_size"),
        ({"config": CONFIG.replace("column: ", "column:")}, "space after the colon"),
        ({"config": CONFIG + "title: again\n"}, "line 10: 'title' is given twice"),
        ({"config": CONFIG.replace("    id", "\tid")}, "line 5.*spaces, not tabs"),
        ({"config": CONFIG.replace("rds", "rsd")}, "'rsd' is not a design"),
        ({"config": CONFIG.replace("{column", "{colum")}, "layouts.bbs.indicators.art.colum"),
        (
            {"experts": EXPERTS.replace("1500", "5000")},
            r"experts.csv, row 2: low \(5000\) must be below",
        ),
        ({"experts": EXPERTS.replace("3000", "many")}, "experts.csv: .*'many'"),
        ({"experts": EXPERTS.replace("3000", "")}, "row 2: 'median' is missing"),
        ({"experts": EXPERTS.replace("high", "hihg")}, "'hihg' is unknown. Name it 'high'"),
        ({"experts": EXPERTS.replace("North", "Nort")}, "Did you mean 'North'"),
        (
            {"experts": EXPERTS + "fsw,north,,a,,1,\n"},
            "row 3: has the same .* as config/experts.csv, row 2",
        ),
        ({"multipliers": "survey,indicator,count\ns,atr,9\n"}, "Did you mean 'art'"),
        ({"multiplier": "survey,indicator,count\ns,art,9\n"}, "Name it multipliers.csv"),
        ({"surveys": "survey,file,layout\ns,data/raw/S.cvs,bbs\n"}, "row 2: there is no file"),
        ({"surveys": "survey,file,layout\ns,data/raw/s.csv,bss\n"}, "no layout 'bss'"),
        (
            {"decisions": "population,area,method,confidence,reason\nFSW,North,sspse,0.5,x\n"},
            "write 50",
        ),
        (
            {"decisions": "population,area,method,confidence,reason\nFSW,West,sspse,0,x\n"},
            "nothing is estimated",
        ),
    ],
)
def test_a_mistake_is_one_message_with_its_place_and_its_mend(load, sheets, message):
    with pytest.raises(InputError, match=message) as caught:
        load(**sheets)
    assert len(caught.value.problems) == 1
