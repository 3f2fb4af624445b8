"""A simulated study's result tables, as the library makes them before any gate."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from benchmarks.disclosure.questionnaire import Answers, Questionnaire, Study
from hiddenpop.indicators.table import indicator_table
from hiddenpop.indicators.weighted import describe_sample
from hiddenpop.weights.pooling import pool
from hiddenpop.weights.probability import probability_sample
from hiddenpop.weights.sample import WeightedSample


def respondents(form: Questionnaire, people: pd.DataFrame) -> pd.DataFrame:
    """As after reading a file, where a category or a group exists only if someone is in it."""

    def gave(answers: Answers) -> np.ndarray:
        return np.any([people[question].to_numpy() == said for question, said in answers], axis=0)

    def categories(members: Mapping[str, np.ndarray]) -> pd.Categorical:
        codes = np.select(list(members.values()), range(len(members)), -1)
        return pd.Categorical.from_codes(codes, list(members)).remove_unused_categories()

    columns = {}
    for each in form.indicators:
        columns[f"indicator:{each.name}"] = (
            pd.arrays.BooleanArray(gave(each.categories["yes"]), ~gave(each.denominator))
            if each.is_yes_no
            else categories({name: gave(answers) for name, answers in each.categories.items()})
        )
    for by in form.groupings:
        members = {name: people[by.trait].isin(values) for name, values in by.groups.items()}
        columns[f"group:{by.name}"] = categories(members)
    return pd.DataFrame(columns)


def respondents_by_place(
    study: Study, people: Mapping[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    return {
        place: respondents(study.questionnaire, pd.concat([people[each] for each in surveys]))
        for place, surveys in study.places.items()
    }


def exact_tables(study: Study, people: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    samples: dict[str, WeightedSample] = {
        survey: probability_sample(people[survey]["weight"]) for survey in study.surveys
    }
    sizes = [len(people[survey]) for survey in study.surveys]
    tables = {"surveys": pd.DataFrame({"survey": study.surveys, "n": sizes})}
    if study.pool:
        samples[study.pool] = pooled = pool(samples)
        tables["pools"] = pooled.table.assign(pool=study.pool)
    indicators = pd.concat(
        indicator_table(samples[place], frame, estimator="design").assign(survey=place)
        for place, frame in respondents_by_place(study, people).items()
    ).reset_index(drop=True)
    among = {each.name: each.among for each in study.questionnaire.indicators}
    described = [describe_sample(each).assign(survey=place) for place, each in samples.items()]
    return tables | {
        "indicators": indicators.assign(
            status="ok", among=indicators["indicator"].map(among).astype("str")
        ),
        "samples": pd.concat(described, ignore_index=True),
    }
