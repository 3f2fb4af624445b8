import pytest

from hiddenpop.cli import main
from hiddenpop.errors import InputError
from hiddenpop.steps.load import load_study
from hiddenpop.steps.scale_up.jobs import jobs
from hiddenpop.study.targets import Target

LAYOUTS = """\
layouts:
  rds: {design: rds, indicators: {before: {column: again, positive: [1]}}}
  homes: {design: probability}
"""
FILES = {
    "config/surveys.csv": """\
        survey,file,layout,population,area,year
        early,any.csv,rds,Sex workers,North,2025
        late,any.csv,rds,Sex workers,North,2026
        south,any.csv,rds,Sex workers,South,2026
        homes,any.csv,homes,Adults,North,2026
        """,
    "any.csv": "a\n1\n",
    "known.csv": "group,size\nnurses,300\npriests,0\n",
}
PAIR = "recaptures: {r: {first: %s, second: %s, column: again}}"
USUAL = {"survey": "homes", "total_population": 9000, "known": "{nurses: 300}", "hidden": "sell"}


def scale_up(**changes):
    keys = ", ".join(f"{key}: {value}" for key, value in (USUAL | changes).items() if value)
    return f"scale_up: {{s: {{{keys}}}}}"


@pytest.fixture
def load(tmp_path, write_study):
    def load(settings="", files=()):
        config = {"config/config.yaml": LAYOUTS + settings}
        return load_study(write_study(tmp_path, FILES | config | dict(files)))

    return load


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (PAIR % ("erly", "late"), "'recaptures.r.first': there is no RDS survey 'erly'. Did you"),
        (PAIR % ("late", "late"), "the same survey"),
        (PAIR % ("late", "early"), "Swap"),
        (PAIR % ("south", "late"), "one population in one area"),
        (scale_up(survey="home"), "'scale_up.s.survey': there is no survey or pool 'home'. Did"),
        (scale_up(survey="late"), "general population"),
        (scale_up(known=None), "Add `known` or `relations`"),
        (scale_up(total_population=None), "Add `total_population`"),
        (scale_up(known="{nurses: 9000}"), "nurses is not below `total_population`"),
        (scale_up(known="known.csv"), "'scale_up.s.known': known.csv: Each group needs one row"),
        (scale_up(known="knwn.csv"), "Did you mean 'known.csv'?"),
        (scale_up(hidden="[nurses]"), "name nurses only once"),
        (scale_up(hidden="{sell: {transmission: 60}}"), "write 0.6 for 60%"),
        (scale_up(hidden="{sell: {visibility: 40}}"), "needs `frame_size`"),
        (scale_up(hidden="{sell: {visibility: {survey: late}}}"), "`survey` and `column`"),
        (scale_up(hidden="{a: Clients, b: Clients}"), "from the same respondents"),
        (
            scale_up(
                hidden="{sell: {population: Clients, visibility: {survey: late, column: v}}}",
                frame_size=5000,
            ),
            "late is of 'Sex workers', not 'Clients'",
        ),
    ],
)
def test_mistakes_in_settings_name_the_key_and_the_mend(load, settings, said):
    with pytest.raises(InputError, match=r"^config/config\.yaml: '") as error:
        load(settings)
    assert said in str(error.value)


def test_a_recapture_may_not_also_be_a_multiplier(load):
    multipliers = {"config/multipliers.csv": "survey,indicator,count\nlate,before,300\n"}
    with pytest.raises(InputError, match="count the same answers again"):
        load(PAIR % ("early", "late"), multipliers)


def test_hidden_groups_join_the_sheets_targets_whatever_their_letter_case(load):
    study = load(scale_up(hidden="{sell: sex  WORKERS, buy: }", area="south"))
    expected = [Target("buy", "South", 2026), Target("Sex workers", "South", 2026)]
    assert [job.target for job in jobs(study, ())] == expected
    assert set(expected) <= set(study.targets)


def test_one_groups_factor_reruns_no_other_group(load):
    before, after = (
        [
            job.model_dump()
            for job in jobs(load(scale_up(hidden=f"{{a: , b: {{transmission: {t}}}}}")), ())
        ]
        for t in (0.5, 0.6)
    )
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False]


def test_check_names_the_lists_and_every_files_mistakes(load, capsys):
    many = ",".join("abcdefghijklm") + "\n" + ",".join("1" * 13) + "\n"
    files = {
        "config/captures.csv": "population,file\nA,good.csv\nB,many.csv\n",
        "good.csv": "id,clinic,jail\n7,x,\n9,,x\n",
        "many.csv": many,
    }
    study = load(files={**files, "config/surveys.csv": "survey,file,layout\n"})
    assert main(["check", str(study.root)]) == 2
    said = capsys.readouterr()
    [problem] = said.err.splitlines()
    assert problem.startswith("Error: many.csv: Capture-recapture needs 2 to 12 lists")
    assert "good.csv: 2 people on the lists clinic, jail" in said.out
