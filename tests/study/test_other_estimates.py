import pytest

from hiddenpop.errors import InputError
from hiddenpop.steps.load import load_study

HEAD = "population,area,year,label,kind,estimate,count,percent,percent_lower,percent_upper\n"


@pytest.fixture
def load(tmp_path, write_study):
    def loaded(rows, **sheets):
        files = {f"config/{name}.csv": text for name, text in sheets.items()}
        files |= {"config/config.yaml": "title: t", "config/other_estimates.csv": HEAD + rows}
        return load_study(write_study(tmp_path, files))

    return loaded


@pytest.mark.parametrize("percents", ["25,20,40", "25%,20 %,40%"])
def test_a_published_percentage_gives_a_multiplier(load, percents):
    [row] = load(f"FSW,A,2026,Clinic,,,500,{percents}").other_estimates
    assert (row.figures, row.given_kind) == ((2000, 1250, 2500), "multiplier")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (",,,,,", "give the estimate"),
        (",2000,500,25,,", "not both"),
        (",,500,,,", "go together"),
        ("mapping,,500,25,,", "only for the kind multiplier"),
        (",,500,0.25,,", "write 25, not 0.25"),
        (",,500,25,20,", "both percent_lower and percent_upper"),
        (",,500,25,30,40", "must be below"),
        ("maping,2000,,,,", "'mapping'"),
    ],
)
def test_a_row_that_gives_no_one_size_is_refused(load, cells, message):
    with pytest.raises(InputError, match=message):
        load(f"FSW,A,2026,Clinic,{cells}")


def test_a_kind_may_be_spelled_as_in_a_report(load):
    rows = load("FSW,A,2026,a,Capture-recapture,9,,,,\nFSW,A,2026,b,SS-PSE,8,,,,").other_estimates
    assert [row.given_kind for row in rows] == ["capture_recapture", "sspse"]


def test_a_decision_with_no_area_covers_every_area_unless_one_has_its_own(load):
    study = load(
        "".join(f"FSW,{area},2026,map,,900,,,,\n" for area in ("", "A", "B")),
        decisions="population,area,method,label,confidence,reason\n"
        "FSW,B,other,,80,Thorough\nFSW,,other,map,50,Daytime only\n",
    )
    assert [study.decisions_for(each)[-1].confidence for each in study.targets] == [50, 50, 80]
