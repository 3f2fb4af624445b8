"""hiddenpop check"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hiddenpop.errors import Problems, some
from hiddenpop.ingest.survey import ingest_survey
from hiddenpop.pipeline.jobs import size_methods
from hiddenpop.pipeline.sample_checks import check_samples
from hiddenpop.study.layouts import RdsLayout
from hiddenpop.study.load import load_what_is_sound
from hiddenpop.study.rows import SurveyRow
from hiddenpop.study.study import Study
from hiddenpop.study.targets import check_above_sample


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="DIR", help="the study's folder")


def main(options: Namespace) -> None:
    problems = Problems()
    study = load_what_is_sound(options.study, problems)
    respondents = {}
    for survey in study.surveys:
        has_files = all((study.root / file).is_file() for file in survey.files)
        if has_files and survey.layout in study.settings.layouts:
            with problems.gather():
                respondents[survey.survey] = _check_survey(study, survey)
    for line in check_samples(study, respondents, problems):
        print(f"  Warning: {line}")
    problems.extend(size_methods.check_files(study))
    problems.raise_any()
    print(f"Nothing needs mending. Next: hiddenpop run {options.study}")


def _check_survey(study: Study, survey: SurveyRow) -> pd.DataFrame:
    layout = study.layout(survey)
    found = ingest_survey(study.root, survey, layout, study.extra_variables(survey))
    people = found.respondents
    tree = ""
    if isinstance(layout, RdsLayout):
        tree = f", {people['chain'].nunique()} chains, {people['wave'].max()} waves"
    print(f"{survey.survey}: {len(people):,} people{tree}")
    for finding in found.findings.itertuples():
        rows = some(finding.rows.split(", "))
        print(f"  {finding.severity.capitalize()}: {finding.message} Rows: {rows}.")
    if tree:
        check_above_sample(
            study.expert_median(survey.target), len(people), study.prior_origin(survey)
        )
    return people
