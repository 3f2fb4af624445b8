import pandas as pd

from hiddenpop.pipeline.job import Job
from hiddenpop.pipeline.owned import replace_owned
from hiddenpop.pipeline.store import Store
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.stored import evidence_table
from hiddenpop.steps.triangulate.cases import read_cases
from hiddenpop.steps.triangulate.jobs import Sources, Weighing


class Pooling(Job):
    step = "pool"


def test_a_surveys_evidence_names_the_outermost_pool_that_holds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = {"outer": ["inner", "c"], "inner": ["a", "b"], "a": [], "c": [], "apart": []}
    for name, held in members.items():
        store = Store(Pooling(name=name))
        store.write({"evidence": evidence_table([Evidence(method="multiplier", survey=name)])})
        store.write({"pools": pd.DataFrame({"pool": name, "survey": held})} if held else {})
        replace_owned(store.written)
    sources = Sources(target=("PWID", None, None), jobs=[f"pool/{name}" for name in members])
    weighing = Weighing(targets=[sources], consensus={}, sspse={}, disclosure={}, level=0.95)
    [case] = read_cases(Store(Pooling()), weighing)
    assert [each.pool for each in case.found] == ["", "outer", "outer", "outer", ""]
