"""Mistakes in designs, pools and models that show only with the data, for `hiddenpop check`."""

from collections.abc import Iterator, Mapping

import pandas as pd

from hiddenpop.errors import Problems, some
from hiddenpop.pipeline.jobs.analyses import regression_spec, sample_recipe
from hiddenpop.pipeline.work.analyses import regress
from hiddenpop.pipeline.work.samples import build_sample
from hiddenpop.pipeline.work.warnings import LONE_STRATA, sample_warnings
from hiddenpop.study.study import Study
from hiddenpop.weights.sample import lone_strata_of


def check_samples(
    study: Study, respondents: Mapping[str, pd.DataFrame], problems: Problems
) -> Iterator[tuple[str, str]]:
    """Add mistakes to `problems`, and yield warnings. `respondents` are by survey.

    What is built from several surveys is tried only once all else is sound.
    """
    is_sound, rds = not problems, {survey.survey for survey in study.rds_surveys}
    derived = [*study.settings.pools, *study.settings.integrations] if is_sound else []
    for name in [*respondents, *derived]:
        counts = study.multipliers_for(name)
        if name in rds:
            yield from sample_warnings(name, respondents[name], counts)
            continue
        with problems.gather():
            loaded = build_sample(sample_recipe(study, name).spec, respondents.__getitem__)
            # A stratum may be a small place, which a run does not name.
            strata = f" They are: {some(lone_strata_of(loaded.sample))}."
            for _, text in sample_warnings(name, loaded.respondents, counts, loaded.sample):
                yield name, text + strata * (text == LONE_STRATA)
    for name in study.settings.regressions if is_sound else []:
        with problems.gather():
            regress(regression_spec(study, name), respondents.__getitem__)
