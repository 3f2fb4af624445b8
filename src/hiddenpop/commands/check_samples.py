"""Mistakes in designs, pools and models that show only with the data, for `hiddenpop check`."""

from collections.abc import Iterator, Mapping

import pandas as pd

from hiddenpop.errors import Problems, some
from hiddenpop.pipeline.jobs.analyses import regression_spec, sample_recipe
from hiddenpop.pipeline.work.analyses import regress
from hiddenpop.pipeline.work.samples import build_sample
from hiddenpop.study.study import Study
from hiddenpop.weights.sample import lone_strata_of


def check_samples(
    study: Study, respondents: Mapping[str, pd.DataFrame], problems: Problems
) -> Iterator[str]:
    """Add mistakes to `problems`, and yield warnings. `respondents` are by survey.

    What is built from several surveys is tried only once all else is sound.
    """
    is_sound, rds = not problems, {survey.survey for survey in study.rds_surveys}
    derived = [*study.settings.pools, *study.settings.integrations] if is_sound else []
    for name in [*(name for name in respondents if name not in rds), *derived]:
        with problems.gather():
            sample = build_sample(sample_recipe(study, name).spec, respondents.__getitem__).sample
            if lone := lone_strata_of(sample):
                yield (
                    f"In {name}, these strata have one cluster each, which widens the intervals: "
                    f"{some(lone)}. Merge each with a similar stratum."
                )
    for name in study.settings.regressions if is_sound else []:
        with problems.gather():
            regress(regression_spec(study, name), respondents.__getitem__)
