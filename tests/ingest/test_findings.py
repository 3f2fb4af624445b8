import pandas as pd

from hiddenpop.disclosure.findings import warnings
from hiddenpop.ingest.findings import description, warning
from hiddenpop.notes import encode


def test_a_count_follows_those_whom_it_counts():
    assert description("orphan", "about 10") == (
        "Respondents whose recruiter is not in the data: about 10. Each starts a new chain."
    )


def test_a_warning_that_tells_of_an_answer_is_not_published():
    notes = [
        warning("only_yes_or_blank", ["art"]),
        warning("many_blanks", ["art"]),
        warning("yes_outside_among"),
        warning("orphan"),
    ]
    stored = {"text": "", "notes": [encode([note]) for note in notes]}
    assert warnings(pd.DataFrame(stored, dtype="str"), None).index.tolist() == [1, 3]
