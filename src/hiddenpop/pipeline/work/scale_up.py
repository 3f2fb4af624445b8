"""A scale-up job: from one or two samples to a hidden group's evidence and tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.errors import located, setting
from hiddenpop.pipeline.running import RunningJob
from hiddenpop.pipeline.work.samples import LoadedSample, load_sample
from hiddenpop.size.scale_up.estimators import Measured, mean_visibility
from hiddenpop.size.scale_up.survey import NetworkSurvey
from hiddenpop.size.stored import evidence_table
from hiddenpop.study.scale_up import HiddenGroup, ScaleUpQuestions
from hiddenpop.study.size_methods import contacts_key
from hiddenpop.study.targets import Target
from hiddenpop.weights.respondents import named


def estimate_group(job: RunningJob) -> None:
    spec, group = job.spec, HiddenGroup(**job.spec["group"])
    general, *members = (load_sample(job, sample) for sample in spec["samples"])
    questions = ScaleUpQuestions(**spec["questions"])
    zeros = dict.fromkeys([*spec["known"], *questions.relations], questions.blank_is_zero)
    zeros[spec["column"]] = group.blank_is_zero
    reports = named(general.respondents, {name: contacts_key(name, zeros[name]) for name in zeros})
    survey = NetworkSurvey(general.sample, reports, spec["known"], questions, spec["level"])
    with located(setting(f"scale_up.{spec['name']}.hidden.{spec['column']}")):
        visibility, asked = _visibility(group, members)
        found = survey.evidence(spec["column"], group, visibility, fewest=spec["smallest_count"])

    theirs = [*(each.doubt for each in members), *job.read_all("survey_doubts").get("doubt", [])]
    for position, each in enumerate(found):
        doubts = [*each.doubts, general.doubt, *theirs * (each.label == "generalised")]
        found[position] = replace(each, source=job.id, doubts=tuple(filter(None, doubts)))
    name = spec["samples"][0]["name"]
    keys = noise_keys(general.respondents)
    job.write({"evidence": evidence_table(found), "noise_keys": keys}, survey=name)
    row = {"column": spec["column"], **Target(*spec["target"])._asdict(), "n": asked}
    row["visibility"] = visibility.estimate if visibility else np.nan
    row["visibility_se"] = visibility.se if visibility else np.nan
    tables = {"scale_up_groups": pd.DataFrame([row])}
    # The checks are the same for all of a survey's groups, so only one job keeps them.
    if spec["writes_checks"]:
        tables["scale_up_degrees"] = survey.mean_degrees()
        tables |= {} if survey.held_out is None else {"hold_out": survey.held_out}
    job.write(tables, scale_up=spec["name"], survey=name)


def _visibility(group: HiddenGroup, members: list[LoadedSample]) -> tuple[Measured | None, float]:
    """Members' mean visibility, and how many members are behind it if a survey gave it."""
    given = group.visibility
    if given and given.column:
        answers = members[0].respondents[contacts_key(given.column, given.blank_is_zero)]
        return mean_visibility(members[0].sample, answers), float(answers.count())
    return Measured(given.estimate, given.se) if given and given.estimate else None, np.nan
