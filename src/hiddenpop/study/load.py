"""From a study's folder to one checked Study."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from hiddenpop.errors import Problems, suggest
from hiddenpop.study.base import as_key, validate
from hiddenpop.study.checks.all import check_study
from hiddenpop.study.config_file import find_config, read_config
from hiddenpop.study.designs import read_layout
from hiddenpop.study.layouts import Layout
from hiddenpop.study.names import folded
from hiddenpop.study.rows import AreaRow, Row, SurveyRow
from hiddenpop.study.settings import Settings
from hiddenpop.study.sheets import SHEETS, read_sheet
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
    unsound = set() if settings else {"settings"}
    settings = settings or Settings(layouts=_sound_layouts(given))
    sheets = {}
    for model in SHEETS:
        before = len(problems)
        covariates = settings.national.covariates if model is AreaRow else ()
        sheets[model.sheet_name] = read_sheet(root, model, problems, covariates=covariates)
        unsound |= {model.sheet_name} if len(problems) > before else set()
    sheets = _spelled_alike(settings, sheets)
    for row in [row for row in sheets["surveys"] if row.layout not in settings.layouts]:
        sheets["surveys"].remove(row)
        unsound.add("surveys")
        if "settings" not in unsound:
            hint = suggest(row.layout, settings.layouts)
            problems.append(f"{row.origin}: config.yaml has no layout '{row.layout}'. {hint}")
    study = Study(root, settings, **sheets)
    problems.extend(check_study(study, unsound))
    return study


def _sound_layouts(given: Any) -> dict[str, Layout]:
    """So that one mistake in the settings does not hide those in the data."""
    layouts = {}
    with suppress(AttributeError):
        sections = {as_key(key): section for key, section in given.items()}
        for name, layout in sections.get("layouts", {}).items():
            with suppress(ValueError):
                layouts[str(name)] = read_layout(layout)
    return layouts


def _spelled_alike(settings: Settings, sheets: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Names that are the same but for their spelling take the first spelling.

    Rows are then sorted, so that their order in a sheet changes nothing.
    """
    spellings: dict[tuple[str, str], str] = {}

    def spelled(column: str, name: str) -> str:
        return spellings.setdefault((column, folded(name)), name)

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
