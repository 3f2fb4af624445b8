import pandas as pd

from hiddenpop.pipeline.running import RunningJob
from hiddenpop.pipeline.work.cases import read_case
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.stored import evidence_table


def test_a_surveys_evidence_names_the_outermost_pool_that_holds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = {"outer": ["inner", "c"], "inner": ["a", "b"], "a": [], "c": [], "apart": []}
    for name, held in members.items():
        tables = {"evidence": evidence_table([Evidence(method="multiplier", survey=name)])}
        tables |= {"pools": pd.DataFrame({"pool": name, "survey": held})} if held else {}
        RunningJob(name, {}, [], {}, 0).write(tables)
    job = RunningJob("triangulate", {"level": 0.95, "sspse": {"prior": "median"}}, [], {}, 0)
    told = {"target": ["PWID", None, None], "jobs": [*members], "adults": None}
    case = read_case(job, told | {"outside": [], "experts": [], "decisions": []})
    assert [each.pool for each in case.found] == ["", "outer", "outer", "outer", ""]
