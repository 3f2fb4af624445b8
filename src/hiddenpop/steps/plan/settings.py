"""The `plan` key."""

from hiddenpop.study.base import Section
from hiddenpop.study.plan import PlanSettings
from hiddenpop.study.study import Topic


class PlanKeys(Section):
    plan: PlanSettings | None = None
    """Candidate studies for the next round."""


TOPIC = Topic(keys=PlanKeys)
