"""A scale-up job: from one or two samples to a hidden group's evidence and tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.errors import located, setting
from hiddenpop.pipeline.store import Store
from hiddenpop.size.scale_up.estimators import Measured, mean_visibility
from hiddenpop.size.scale_up.survey import NetworkSurvey
from hiddenpop.size.stored import evidence_table
from hiddenpop.steps.samples.build import LoadedSample, load_sample
from hiddenpop.steps.samples.doubts import read_doubts
from hiddenpop.steps.scale_up.jobs import ScaleUpGroup
from hiddenpop.steps.scale_up.settings import contacts_key
from hiddenpop.study.scale_up import HiddenGroup
from hiddenpop.weights.respondents import named


def scale_up(job: ScaleUpGroup, store: Store) -> None:
    group, questions, name = job.group, job.questions, job.general.name
    general = load_sample(store, job.general)
    members = load_sample(store, job.members) if job.members else None
    zeros = dict.fromkeys([*job.known, *questions.relations], questions.blank_is_zero)
    zeros[job.column] = group.blank_is_zero
    reports = named(general.respondents, {each: contacts_key(each, zeros[each]) for each in zeros})
    survey = NetworkSurvey(general.sample, reports, job.known, questions, job.level)
    with located(setting(f"scale_up.{job.key}.hidden.{job.column}")):
        visibility, asked = _visibility(group, members)
        found = survey.evidence(job.column, group, visibility, fewest=job.smallest_count)

    divided = read_doubts(store.read_all("survey_doubts"))
    theirs = sum(divided.values(), members.doubts if members else ())
    for position, each in enumerate(found):
        doubts = each.doubts + general.doubts + theirs * (each.label == "generalised")
        found[position] = replace(each, source=job.id, doubts=doubts)
    keys = noise_keys(general.respondents)
    store.write({"evidence": evidence_table(found), "noise_keys": keys}, survey=name)
    row = {"column": job.column, **job.target._asdict(), "n": asked}
    row["visibility"] = visibility.estimate if visibility else np.nan
    row["visibility_se"] = visibility.se if visibility else np.nan
    tables = {"scale_up_groups": pd.DataFrame([row])}
    if job.writes_checks:
        tables["scale_up_degrees"] = survey.mean_degrees()
        tables |= {} if survey.held_out is None else {"hold_out": survey.held_out}
    store.write(tables, scale_up=job.key, survey=name)


def _visibility(group: HiddenGroup, members: LoadedSample | None) -> tuple[Measured | None, float]:
    """Members' mean visibility, and how many members are behind it if a survey gave it."""
    given = group.visibility
    if given and given.column and members:
        answers = members.respondents[contacts_key(given.column, given.blank_is_zero)]
        return mean_visibility(members.sample, answers), float(answers.count())
    return Measured(given.estimate, given.se) if given and given.estimate else None, np.nan
