"""SS-PSE's estimates. Its keys are among the shared settings, since other steps read them."""

from collections.abc import Iterator

from hiddenpop.study.study import Estimate, Study, Topic

METHODS = ("sspse", "sspse_plain")


def _estimates(study: Study) -> Iterator[Estimate]:
    for survey in study.rds_surveys:
        yield from (Estimate(survey.target, each, samples=(survey.survey,)) for each in METHODS)


TOPIC = Topic(methods=METHODS, estimates=_estimates)
