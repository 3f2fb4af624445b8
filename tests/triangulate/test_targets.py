from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from hiddenpop.errors import InputError
from hiddenpop.notes import decode
from hiddenpop.notes.capture_recapture import CaptureNote
from hiddenpop.notes.consensus import ConsensusNote
from hiddenpop.notes.size_sensitivity import Assumption
from hiddenpop.size.evidence import Evidence, Likelihood
from hiddenpop.size.outside import outside_evidence
from hiddenpop.size.stored import evidence_table, read_evidence
from hiddenpop.study.rows import DecisionRow
from hiddenpop.study.settings import ConsensusSettings
from hiddenpop.study.targets import Target
from hiddenpop.triangulate.cases import Case
from hiddenpop.triangulate.experts import Expert
from hiddenpop.triangulate.targets import triangulate

TARGET = Target("P", "A", 2026)
EXPERTS = [Expert("one", 900, 300, 4000), Expert("two", 1500, 400, 5000)]
SILENT = Evidence(
    method="sspse",
    survey="s",
    likelihood=Likelihood(np.log([300.0, 1e6]), np.zeros(2)),
    lower=300,
    needs_prior=True,
    seen=300,
)


def outside(label, estimate):
    return outside_evidence(
        label, estimate, estimate / 1.2, estimate * 1.2, interval_level=0.95, level=0.95
    )


def decision(method, confidence, label=None):
    return DecisionRow(
        **TARGET._asdict(), method=method, label=label, confidence=confidence, reason="Why."
    )


def tables(found, **case):
    return triangulate([Case(target=TARGET, found=found, **case)], ConsensusSettings())


def test_a_survey_that_says_nothing_hands_back_the_experts_average_median():
    found = tables([SILENT], experts=EXPERTS)
    assert found["sizes"]["estimate"][0] == pytest.approx(1200, rel=0.01)
    each = found["size_sensitivity"].query("method == 'sspse'")["estimate"]
    assert list(each) == pytest.approx([900, 1500], rel=0.01)


@pytest.mark.parametrize(
    ("found", "experts", "trust", "status"),
    [
        ([outside("a", 1000), outside("b", 1100)], EXPERTS, "good", "ok"),
        ([outside("a", 1000), SILENT], EXPERTS, "fair", "ok"),
        ([outside("a", 600), outside("b", 3000)], EXPERTS, "caution", "doubtful"),
        (
            [replace(outside("a", 1000), doubts=(CaptureNote.HETEROGENEITY(),))],
            EXPERTS,
            "caution",
            "doubtful",
        ),
        ([outside("a", 1000), Evidence(method="multiplier", lower=9e3)], [], "caution", "doubtful"),
        ([SILENT], EXPERTS, "weak", "doubtful"),
        ([], EXPERTS, "weak", "doubtful"),
        ([SILENT], [], "none", "excluded"),
    ],
)
def test_trust_follows_the_sources(found, experts, trust, status):
    result = tables(found, experts=experts)
    assert (result["targets"]["trust"].item(), result["sizes"]["status"].iloc[-1]) == (
        trust,
        status,
    )


def test_a_decision_of_zero_is_the_same_as_leaving_the_source_out():
    both = tables([outside("a", 600), outside("B", 3000)], decisions=[decision("other", 0, "b")])[
        "sizes"
    ]
    assert list(both["status"][:2]) == ["ok", "excluded"]
    assert "Why." in both["note"][1]
    assert both["estimate"][2] == pytest.approx(tables([outside("a", 600)])["sizes"]["estimate"][1])


def test_a_recapture_takes_the_place_of_the_sspse_on_the_same_data():
    same = [replace(each, source="s") for each in (SILENT, outside("a", 900))]
    assert list(tables(same, experts=EXPERTS)["sizes"]["weight"][:2]) == [0, 1]


def test_a_decision_about_nothing_is_refused():
    with pytest.raises(InputError, match="Did you mean 'other mapping'"):
        tables([outside("mapping", 600)], decisions=[decision("other", 0, "maping")])


def test_estimates_outside_the_bounds_are_shown_and_excluded():
    sizes = tables(
        [SILENT, outside("few", 200), outside("many", 9000)], experts=EXPERTS, adults=5000
    )["sizes"]
    assert list(sizes["status"][1:3]) == ["excluded", "excluded"]
    assert list(sizes["estimate"][1:3]) == [200, 9000]
    assert 300 <= sizes["lower"][3] < sizes["upper"][3] <= 5000


def test_evidence_comes_back_from_parquet_with_its_notes(tmp_path):
    bare = Evidence(
        method="crowd",
        estimate=1.0,
        lower=0.5,
        upper=2.0,
        programme_count=3.0,
        overlap=7.0,
        pairs=9.0,
        doubts=(CaptureNote.MODELS_DIFFER(fold=np.float64(2.5)),),
        notes=(CaptureNote.AVERAGE(), CaptureNote.EMPTY_LIST(name="{clinic}")),
    )
    evidence_table([bare, SILENT]).to_parquet(tmp_path / "evidence.parquet")
    first, second = read_evidence(pd.read_parquet(tmp_path / "evidence.parquet"))
    assert first == bare
    assert [(d.kind, d.values) for d in first.doubts] == [
        (CaptureNote.MODELS_DIFFER, {"fold": 2.5})
    ]
    assert first.note.endswith("differ. The list '{clinic}' is empty and was left out.")
    assert list(second.likelihood.log_size) == list(SILENT.likelihood.log_size)


def test_a_clash_is_stored_as_its_code_beside_its_words():
    row = tables([outside("a", 600), outside("b c", 3000)])["sizes"].iloc[-1]
    assert [note.kind for note in decode(row["notes"])] == [ConsensusNote.SOURCES_CLASH]
    assert row["note"].startswith(
        "The outside estimate 'b c' points to a larger population than the outside estimate 'a', "
    )


def test_a_source_that_is_left_out_is_named_by_its_values():
    rows = tables([outside("a", 900), outside("b c", 1000)])["size_sensitivity"]
    assert list(rows["change"]) == ["Without other a", "Without other b c"]
    [note] = decode(rows["notes"][1])
    assert (note.kind, note.values["label"]) == (Assumption.WITHOUT_ESTIMATE, "b c")
