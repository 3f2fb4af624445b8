"""What was noticed in a survey's data that does not stop the analysis."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from hiddenpop.arrays import IntArray

Severity = Literal["note", "warning"]

_KINDS: dict[str, tuple[Severity, str]] = {
    "unanswered": (
        "note",
        "Respondents with no answer to a question. Its estimate is without them.",
    ),
    "many_blanks": (
        "warning",
        "Respondents left out of a question that is blank for over a tenth. The study does not say "
        "what a blank means.",
    ),
    "skipped_question": (
        "warning",
        "Respondents who seem not to have been asked a question, because of another answer. Its "
        "estimate is of those who were asked.",
    ),
    "only_yes_or_blank": (
        "warning",
        "Respondents left out of a question because it is blank. If a blank means no, its estimate "
        "is too high.",
    ),
    "yes_outside_among": (
        "warning",
        "Respondents who said yes to a multiplier's question, but are outside its `among`. Their "
        "answer is not used.",
    ),
    "orphan": (
        "warning",
        "Respondents whose recruiter is not in the data. Each starts a new chain.",
    ),
    "unmarked_seeds": (
        "note",
        "Nobody is marked as a seed, so those whose recruiter is not in the data count as seeds.",
    ),
    "coupon_reused": ("warning", "Respondents who came with the same coupon as someone else."),
    "coupon_issued_twice": (
        "note",
        "Respondents who were issued the same coupon as someone else. Nobody came with it.",
    ),
    "loose_link": (
        "note",
        "Respondents linked to a recruiter despite a difference in letter case or leading zeros.",
    ),
    "missing_degree": (
        "warning",
        "Respondents with no network size. A typical one stands in for it in the weights.",
    ),
    "degree_raised": (
        "note",
        "Respondents whose network size is below their ties in the survey, and was raised to them.",
    ),
    "suspicious_code": (
        "warning",
        "Numbers that look like codes for a missing answer, but were taken at face value.",
    ),
    "before_recruiter": ("warning", "Respondents recorded as enrolled before their recruiter."),
    "impossible_date": (
        "warning",
        "Interview dates that are not in the calendar or lie far from the others, and are ignored.",
    ),
    "missing_order": (
        "note",
        "Respondents with no time of enrolment. They are placed just after their recruiter.",
    ),
    "no_answers": ("warning", "A question that nobody answered."),
    "unmatched_respondent": ("warning", "Respondents with no row in a second file."),
    "unmatched_row": ("warning", "Rows of a second file that match no respondent, and are unused."),
    "rows_set_aside": ("note", "Rows of headings, totals or notes, which are not respondents."),
    "rejected": ("warning", "Records that the form tool marks as rejected or deleted: left out."),
    "in_doubt": (
        "warning",
        "Records that the form tool marks as unfinished, on hold or with issues. They are counted.",
    ),
    "unfilled_form": (
        "warning",
        "Respondents whose tick boxes were never filled in. They count as no answer, not as no.",
    ),
    "garbled": ("warning", "Answers with letters that could not be read in the file's encoding."),
    "encoding_guessed": (
        "note",
        "Answers whose letters were read by a guess. If a name looks wrong, set `encoding`.",
    ),
    "short_rows": ("warning", "Rows that end early. Their last cells are taken to be blank."),
    "repeats_folded": ("note", "Rows of repeated forms, which were joined to their respondent's."),
    "repeats_differ": (
        "warning",
        "Repeated forms whose answers differ from the respondent's first, which is the one used.",
    ),
}
DESCRIPTIONS = {kind: description for kind, (_, description) in _KINDS.items()}
"""For each kind of finding, words that are safe to publish."""


class Finding(NamedTuple):
    kind: str
    severity: Severity
    rows: str
    people: int
    message: str
    quote: str
    """The ids or dates in question, each with its rows. They are shown, and never stored."""


class Findings(list[Finding]):
    def add(
        self, kind: str, file: str, rows: IntArray, detail: str = "", *, quote: str = ""
    ) -> None:
        """Record a finding about some rows of a file, unless there are none."""
        if len(rows):
            severity, description = _KINDS[kind]
            listed = ", ".join(map(str, np.sort(rows)[:1000])) + (", …" if len(rows) > 1000 else "")
            message = f"{file}: {description} {detail}".strip()
            # A column may serve twice, such as for a mean and for a group.
            if (finding := Finding(kind, severity, listed, len(rows), message, quote)) not in self:
                self.append(finding)

    def frame(self) -> pd.DataFrame:
        types = {"kind": "str", "severity": "str", "rows": "str", "count": int, "message": "str"}
        return pd.DataFrame([finding[:-1] for finding in self], columns=list(types)).astype(types)
