"""The gates that the reader is set against."""

from collections.abc import Mapping

import pandas as pd

from benchmarks.disclosure.exact import respondents_by_place
from benchmarks.disclosure.promises import NOISY, ROUNDED
from benchmarks.disclosure.questionnaire import Study
from benchmarks.disclosure.reader import Tables
from benchmarks.disclosure.rounding import plainly_rounded
from benchmarks.disclosure.trials import Gate
from hiddenpop.disclosure.gate import publishable
from hiddenpop.disclosure.noise import noise_keys
from hiddenpop.disclosure.revisions import exposed_by_revision
from hiddenpop.steps.declared import TABLES
from hiddenpop.study.settings import DisclosureSettings


def _publish(exact: Tables, study: Study, people: Mapping[str, pd.DataFrame]) -> Tables:
    keys = [
        noise_keys(respondents).assign(survey=place)
        for place, respondents in respondents_by_place(study, people).items()
    ]
    tables = {name: TABLES[name].conform(table) for name, table in exact.items()}
    tables["noise_keys"] = pd.concat(keys, ignore_index=True)
    return publishable(tables, TABLES, DisclosureSettings())


def _refuses(earlier: Tables, later: Tables) -> bool:
    indicators = earlier["indicators"], later["indicators"]
    return bool(exposed_by_revision(*indicators, DisclosureSettings()))


HIDDENPOP = Gate(NOISY, _publish, _refuses)
PLAIN_ROUNDING = Gate(ROUNDED, lambda exact, *_: plainly_rounded(exact))
