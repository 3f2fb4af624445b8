"""From a study's folder to one checked Study."""

import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from hiddenpop.errors import Problems
from hiddenpop.study.base import validate
from hiddenpop.study.checks import check_study
from hiddenpop.study.config_file import find_config, read_config
from hiddenpop.study.designs import read_layout
from hiddenpop.study.layouts import Layout
from hiddenpop.study.rows import AreaRow, Row, SurveyRow
from hiddenpop.study.settings import Settings
from hiddenpop.study.sheets import SHEETS, find_sheets, read_sheet
from hiddenpop.study.study import Study


def load_study(root: Path) -> Study:
    """The study, or an InputError that lists every mistake in its settings and sheets."""
    problems = Problems()
    study = load_what_is_sound(root, problems)
    problems.raise_any()
    return study


def load_what_is_sound(root: Path, problems: Problems) -> Study:
    """The study less the parts that have mistakes, which are added to `problems`."""
    config = find_config(root)
    given: object = {}
    settings = None
    with problems.gather(f"config/{config.name}"):
        given = read_config(config)
        settings = validate(Settings, given)
    settings = settings or Settings(layouts=_sound_layouts(given))
    sheets: dict[str, list[Any]] = {model.sheet_name: [] for model in SHEETS}
    with problems.gather():
        files = find_sheets(root)
        for model in SHEETS:
            if path := files.get(model.sheet_name):
                covariates = settings.national.covariates if model is AreaRow else ()
                sheets[model.sheet_name] = read_sheet(path, model, problems, covariates=covariates)
    study = Study(root, settings, **_spelled_alike(settings, sheets))
    problems.extend(check_study(study, is_whole=not problems))
    return study


def _sound_layouts(given: Any) -> dict[str, Layout]:
    """So that one mistake in the settings does not hide those in the data."""
    layouts = {}
    with suppress(AttributeError):
        for name, layout in given.get("layouts").items():
            with suppress(ValueError):
                layouts[str(name)] = read_layout(layout)
    return layouts


def _spelled_alike(settings: Settings, sheets: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Names that differ only in letter case, spacing or a full stop take their first spelling.

    Rows are then sorted, so that their order in a sheet changes nothing.
    """
    spellings: dict[tuple[str, str], str] = {}

    def spelled(column: str, name: str) -> str:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        return spellings.setdefault((column, plain), name)

    for name in settings.populations:
        spelled("population", name)
    for name, layout in settings.layouts.items():
        spelled("layout", name)
        for indicator in layout.indicators:
            spelled("indicator", indicator)

    def respelled(row: Row) -> Row:
        columns = ("survey", "layout", "indicator", "population", "area", "expert", "stratum")
        names = {c: spelled(c, getattr(row, c)) for c in columns if getattr(row, c, None)}
        if isinstance(row, SurveyRow) and not row.population:
            names["population"] = spelled("population", row.survey)
        return row.model_copy(update=names)

    return {
        name: sorted(map(respelled, rows), key=lambda r: r.key) for name, rows in sheets.items()
    }
