import pytest

from hiddenpop.cli import main

FILES = {
    "config/config.yaml": """\
        layouts:
          a: {design: rds, id: id, recruiter: by, degree: net,
              indicators: {art: {column: art, positive: 1}}}
        """,
    "config/surveys.csv": "survey,file,layout,population,year\ns,s.csv,a,FSW,2026\n",
    "config/experts.csv": "population,expert,median\nFSW,A,900\n",
    "s.csv": "id,by,net,art\n1,,3,1\n2,1,4,1\n3,1,5,0\n",
}


@pytest.fixture
def check(tmp_path, write_study, capsys):
    def check_with(changes):
        code = main(["check", str(write_study(tmp_path, FILES | changes))])
        return code, "".join(capsys.readouterr())

    return check_with


def test_a_sound_study_has_no_warnings(check):
    code, said = check({})
    assert (code, "Warning" in said) == (0, False)


@pytest.mark.parametrize(
    ("changes", "code", "message"),
    [
        ({"config/surveys.csv": "survey,file,layout\ns,s.csv,b\n"}, 2, "no layout 'b'"),
        ({"config/config.yaml": "layouts: {a: {design: rds, degre: net}}"}, 2, "'degree'?"),
        ({"config/config.yaml": "layouts: {a: {design: rds}"}, 2, "config.yaml: line 1"),
        (
            {
                "config/config.yaml": FILES["config/config.yaml"] + "sspse: {prior: quartiles}",
                "config/experts.csv": "population,expert,q25,median,q75\nFSW,A,2,900,2000\n",
            },
            2,
            "experts.csv, rows for FSW, 2026: The prior quartiles (2)",
        ),
        (
            {"config/experts.csv": "population,year,expert,median\nFSW,2025,A,900\n"},
            0,
            "rows for 'FSW, 2025' match no data",
        ),
        ({"config/multipliers.csv": "survey,indicator,count\ns,art,1\n"}, 0, "counts fewer people"),
        ({"config/surveys.csv": "survey,file,layout\ns,s.csv,a\nt,s.csv,a\n"}, 0, "survey too"),
        ({"s.csv": FILES["s.csv"] + "4,0777,5,0\n"}, 0, "Check '0777' (row 5)"),
    ],
)
def test_check_says_what_a_run_would_stop_at_or_pass_over(check, changes, code, message):
    found, said = check(changes)
    assert found == code
    assert message in said
