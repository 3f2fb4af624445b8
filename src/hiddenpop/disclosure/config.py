"""The study's settings and sheets without what they quote of the data.

A list of answers may hold a respondent's own words, a phone number or a venue's name.
"""

import re
from collections.abc import Mapping
from typing import Any

from hiddenpop.study.surveys import SurveyFile

UNSAID = "(withheld)"
QUOTING_LISTS = {"positive", "negative", "missing", "merge", "baseline"}
"""Settings whose values are cells of the data."""
SECTIONS = {"calibration", "domain"}
NAMED_SECTIONS = {"layouts", "indicators", "groups", "recaptures", "regressions"}
"""Where those settings are. Under the second kind come names of the user's choice."""
_PLAIN = re.compile(
    r"|[-.]?\d{1,3}|-?9+[6-9]|-?8+|\.[a-z]?|n/?a|[ynmf]|yes|no|true|false|positive|negative|pos|neg"
    r"|(non.?)?reactive|refused|declined|unknown|missing|don.?t know|indeterminate|(wo)?m[ae]n"
    r"|(fe)?male|oui|non|positif|négatif|refus|s[ií]|sim|não|(posi|nega)tivo|да|нет",
    re.IGNORECASE,
)


def public_settings(section: Mapping[str, Any]) -> dict[str, Any]:
    """Of the answers that the settings list, only short codes and stock words stay."""
    public = dict(section)
    for name, value in section.items():
        if not value:
            continue
        if name in QUOTING_LISTS:
            public[name] = _without_answers(value)
        elif name == "margins":
            public[name] = {column: _without_levels(totals) for column, totals in value.items()}
        elif name == "population_counts":
            public[name] = _without_levels(value)
        elif name == "seed_marker":
            public[name] = [UNSAID]
        elif name in NAMED_SECTIONS:
            public[name] = {key: public_settings(each) for key, each in value.items()}
        elif name in SECTIONS:
            public[name] = public_settings(value)
    return public


def _without_answers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_answers(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(dict.fromkeys(map(_without_answers, value)))
    return value if _PLAIN.fullmatch(str(value).strip()) else UNSAID


def _without_levels(totals: Any) -> Any:
    if not isinstance(totals, dict):
        return totals
    return {
        level if _PLAIN.fullmatch(level) else f"{UNSAID} {place}": _without_levels(each)
        for place, (level, each) in enumerate(totals.items(), start=1)
    }


def public_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """A sheet's row. `where` may name the row's own population, area and year."""
    if not row.get("where"):
        return dict(row)
    own = {str(row[name]).casefold() for name in ("population", "area", "year")}
    conditions = SurveyFile(file=row["file"], where=row["where"]).conditions()
    said = (
        f"{column}=" + "|".join(dict.fromkeys(v if v.casefold() in own else UNSAID for v in values))
        for column, values in conditions.items()
    )
    return {**row, "where": "; ".join(said)}
