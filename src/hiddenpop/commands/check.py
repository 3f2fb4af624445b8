"""hiddenpop check"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from hiddenpop.commands.check_samples import check_samples
from hiddenpop.errors import Problems, located, some
from hiddenpop.ingest.captures import read_lists
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.pipeline.jobs.size_methods import READING
from hiddenpop.size.captures.table import tabulate
from hiddenpop.study.layouts import RdsLayout
from hiddenpop.study.load import load_what_is_sound
from hiddenpop.study.rows import CaptureRow, SurveyRow
from hiddenpop.study.study import Study
from hiddenpop.study.targets import check_above_sample
from hiddenpop.triangulate.cases import sspse_prior
from hiddenpop.triangulate.experts import Expert


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="DIR", help="the study's folder")


def main(options: Namespace) -> None:
    problems = Problems()
    study = load_what_is_sound(options.study, problems)
    respondents = {}
    for survey in study.surveys:
        if all((study.root / file).is_file() for file in survey.files):
            with problems.gather():
                respondents[survey.survey] = _check_survey(study, survey, problems)
    for line in check_samples(study, respondents, problems):
        print(f"  Warning: {line}")
    for row in study.captures:
        if (study.root / row.file).is_file():
            with problems.gather():
                _check_lists(study, row)
    problems.raise_any()
    for line in [*_read_twice(study), *_unmatched_experts(study)]:
        print(f"Warning: {line}")
    print(f"Nothing needs mending. Next: hiddenpop run {options.study}")


def _check_survey(study: Study, survey: SurveyRow, problems: Problems) -> pd.DataFrame:
    layout = study.layout(survey)
    found = ingest_survey(study.root, survey, layout, study.extra_variables(survey))
    people = found.respondents
    tree = ""
    if isinstance(layout, RdsLayout):
        tree = f"; chains: {people['chain'].nunique():,}; waves: {people['wave'].max():,}"
        with problems.gather():
            _check_prior(study, survey, len(people))
    print(f"{survey.survey}: {len(people):,} people{tree}")
    for finding, quote in zip(found.findings.itertuples(), found.quotes, strict=True):
        rows = finding.rows.split(", ")[:10]
        more = f" and {finding.count - 10:,} more" if finding.count > 10 else ""
        place = f"Check {quote}" if quote else f"Rows: {', '.join(rows)}{more}"
        print(f"  {finding.severity.capitalize()}: {finding.message} {place}.")
    for line in _counts_below_the_sample(study, survey, people):
        print(f"  Warning: {line}")
    return people


def _check_lists(study: Study, row: CaptureRow) -> None:
    """Says which columns were taken for lists, since any column of 1 and 0 looks like one."""
    found = read_lists(study.root, **row.model_dump(include=READING))
    with located(row.file):
        table = tabulate(found.histories, found.counts)
    print(f"{row.file}: {table.seen:,} people on the lists {', '.join(table.lists)}")
    for warning in (*found.doubts, *table.notes):
        print(f"  Warning: {warning}")


def _check_prior(study: Study, survey: SurveyRow, n: int) -> None:
    origin = study.prior_origin(survey)
    check_above_sample(study.expert_median(survey.target), n, origin)
    if experts := [Expert.of(row.model_dump()) for row in study.experts_for(survey.target)]:
        with located(origin):
            sspse_prior(n, experts, study.settings.sspse.prior)


def _counts_below_the_sample(
    study: Study, survey: SurveyRow, people: pd.DataFrame
) -> Iterator[str]:
    """A lost zero, or a count in thousands."""
    area = study.area_for(survey.target)
    if area and area.adults and area.adults < len(people):
        yield f"{area.origin} has fewer adults than this survey has people. Check the number."
    for row in study.multipliers_for(survey.survey):
        answers = people.get(f"indicator:{row.indicator}")
        if answers is not None and answers.dtype == "boolean" and row.count < answers.sum():
            yield f"{row.origin} counts fewer people than said yes in this survey. Check the count."


def _read_twice(study: Study) -> Iterator[str]:
    """A row that was copied, and kept its file."""
    first: dict[object, str] = {}
    for row in study.surveys:
        if (other := first.setdefault((row.file, row.sheet, row.where), row.survey)) != row.survey:
            yield f"{row.origin} has the same respondents as '{other}'. Check `file` and `where`."


def _unmatched_experts(study: Study) -> Iterator[str]:
    """Another spelling, a blank area or another year quietly parts experts from their data."""
    alone = [target for target in study.targets if target not in study.measured_targets]
    for target in dict.fromkeys(survey.target for survey in study.rds_surveys):
        if not study.experts_for(target):
            others = f" Experts' rows for {some(map(repr, map(str, alone)))} match no data."
            yield (
                f"No expert gave a size for '{target}', so SS-PSE gives only a lower bound."
                f"{others if alone else ''} Give the experts sheet a row with the survey's "
                "population and area, and its year or none."
            )
