"""From a survey's files to a typed table of respondents, with nothing in it that names them."""

from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.errors import Problems, row_list
from hiddenpop.ingest import rds
from hiddenpop.ingest.answers import read_variable, source_column
from hiddenpop.ingest.codes import quote_codes, repeats
from hiddenpop.ingest.problems import FileProblems, in_file
from hiddenpop.ingest.sources import Sources, join_sources, read_main
from hiddenpop.ingest.suspicious import note_suspicious_answers
from hiddenpop.study.layouts import Layout, RdsLayout, Variable
from hiddenpop.study.surveys import SurveyFile

# What respondents said, as against the design's weights and counts.
_ANSWERS = ("indicator:", "group:", "covariate:", "category:", "contacts:", "crowd_guess")


@dataclass(frozen=True)
class Ingested:
    """A survey's respondents and findings, and what gave the order of enrolment in an RDS one.

    `quotes` has, for each finding, the ids or dates in question. They are not to be stored.
    """

    respondents: pd.DataFrame
    findings: pd.DataFrame
    ordered_by: rds.OrderedBy
    quotes: list[str]


def ingest_survey(
    root: Path,
    source: SurveyFile,
    layout: Layout,
    extra: Mapping[str, Variable] = MappingProxyType({}),
) -> Ingested:
    """Read and check a survey. One InputError lists all its problems.

    `respondents` has `indicator:NAME`, `group:NAME` for each of `by`, and the layout's variables
    and `extra` under their keys. An RDS survey adds `recruiter` (a position, or -1), `wave`,
    `chain`, `seed`, `order` (a dense rank), `report`, `degree` (repaired) and `ties`.
    The order of its rows depends on their content alone.
    """
    indicators = {f"indicator:{name}": i.variable() for name, i in layout.indicators.items()}
    groups = {f"group:{name}": Variable(name, "category") for name in layout.by}
    variables = {**indicators, **groups, **layout.variables(), **extra}
    names = [source_column(variable, layout.groups) for variable in variables.values()]
    names += [*filter(None, [layout.id, layout.join_on]), *layout.missing]
    issued: list[str] = []
    if isinstance(layout, RdsLayout):
        names, issued = names + rds.rds_columns(layout), layout.coupons_issued
    main = read_main(root, source, layout, names)
    with in_file(source.file):
        if isinstance(layout, RdsLayout):
            layout = rds.with_defaults(layout, main)
        sources = join_sources(root, source, layout, main, names, many=issued)
        if isinstance(layout, RdsLayout):
            rds.check_size(sources)

    problems = FileProblems()
    for name in names:
        with problems.gather(source.file):
            sources.file_of(name)
    if layout.id:
        with problems.gather(source.file):
            _check_ids(sources, layout.id, needed=isinstance(layout, RdsLayout))
    answers = _read_answers(sources, layout, variables, problems)
    respondents = pd.DataFrame(answers, index=pd.RangeIndex(len(sources.rows)))
    ordered_by: rds.OrderedBy = "wave"
    if isinstance(layout, RdsLayout):
        with problems.gather(source.file):
            recruitment, ordered_by = rds.read_recruitment(sources, layout)
            respondents = rds.in_canonical_order(pd.concat([respondents, recruitment], axis=1))
    elif answers:
        hashes = pd.util.hash_pandas_object(respondents, index=False).to_numpy()
        respondents = respondents.take(np.argsort(hashes)).reset_index(drop=True)
    else:
        # Parquet keeps no rows of a table with no columns.
        respondents = respondents.assign(counted=True)
    problems.raise_any()
    quotes = [finding.quote for finding in sources.findings]
    return Ingested(respondents, sources.findings.frame(), ordered_by, quotes)


def _check_ids(sources: Sources, name: str, *, needed: bool) -> None:
    ids, problems = sources.codes(name), Problems()
    if needed and (ids == "").any():
        problems.append(
            f"Column '{name}' has no id in {row_list(sources.rows[ids == ''])}. "
            "Fill it in, or delete the row if it is not a respondent."
        )
    if (twice := repeats(ids)).any():
        problems.append(
            f"Column '{name}' has a repeated id: {quote_codes(ids, sources.rows, twice)}. Keep one "
            "row a person, or, if the file holds several surveys, split it with `where`."
        )
    problems.raise_any()


def _read_answers(
    sources: Sources, layout: Layout, variables: Mapping[str, Variable], problems: FileProblems
) -> dict[str, Any]:
    """Each of `variables` that can be read; `problems` gets the reasons for the others."""
    among: dict[str, list[str]] = {key: [] for key in variables}
    for name, indicator in layout.indicators.items():
        among[f"indicator:{name}"] += [f"indicator:{indicator.among}"] if indicator.among else []
    answers: dict[str, Any] = {}
    for key in TopologicalSorter(among).static_order():
        variable, asked = variables[key], None
        if among[key]:
            if among[key][0] not in answers:
                continue
            asked = answers[among[key][0]].to_numpy(dtype=bool, na_value=False)
        with problems.gather(sources.file):
            published = key.startswith(("indicator:", "group:"))
            answers[key] = read_variable(
                sources, variable, layout.groups, asked=asked, published=published
            )
            if key.startswith(_ANSWERS):
                note_suspicious_answers(sources, variable, layout.groups, answers[key])
            if published and asked is None and (blank := pd.isna(answers[key])).all():
                name = source_column(variable, layout.groups)
                sources.note("no_answers", blank, f"It is column '{name}'.")
    return {key: answers[key] for key in variables if key in answers}
