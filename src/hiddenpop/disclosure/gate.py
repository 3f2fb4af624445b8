"""Every table and figure under reports/ is made from what `publishable` lets through."""

from collections.abc import Collection, Mapping

import pandas as pd

from hiddenpop.disclosure.indicators import CELL, FIGURES, protect_indicators
from hiddenpop.disclosure.noise import Noise
from hiddenpop.disclosure.rules import Gate, Rule
from hiddenpop.study.settings import DisclosureSettings

INDICATORS = Rule(plain=" ".join([*CELL, *FIGURES, "estimator default among bound status note"]))


def publishable(
    tables: Mapping[str, pd.DataFrame],
    rules: Mapping[str, Rule],
    limits: DisclosureSettings,
    *,
    level: float = 0.95,
    withheld: Collection[str] = (),
) -> dict[str, pd.DataFrame]:
    """The public tables. `withheld` names surveys none of whose indicators may be shown."""
    noise = Noise(tables.get("noise_keys"), limits)
    cells = protect_indicators(tables["indicators"], noise, level=level, withheld=withheld)
    gate = Gate(tables, cells, noise, level, withheld)
    published = {
        name: rule.apply(tables[name], gate) for name, rule in rules.items() if name in tables
    }
    return {"indicators": INDICATORS.apply(cells, gate), **published}
