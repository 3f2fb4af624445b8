"""The jobs of capture-recapture and network scale-up, each about one target."""

from collections.abc import Iterator
from pathlib import PurePath

from hiddenpop.pipeline.job import Job, job_id
from hiddenpop.pipeline.jobs.analyses import sample_recipe
from hiddenpop.study import analyses
from hiddenpop.study.rows import CaptureRow
from hiddenpop.study.scale_up import ScaleUpQuestions
from hiddenpop.study.size_methods import hidden_target
from hiddenpop.study.study import Study

READING = {"file", "sheet", "count", "lists"}


def jobs(study: Study) -> Iterator[Job]:
    yield from (_captures_job(study, row) for row in study.captures)
    yield from (_recapture_job(study, name) for name in study.settings.recaptures)
    for name, each in study.settings.scale_up.items():
        yield from (_scale_up_job(study, name, column) for column in sorted(each.hidden))


def _captures_job(study: Study, row: CaptureRow) -> Job:
    # Only a target with several files needs their estimates told apart.
    stems = [PurePath(other.file).stem for other in study.captures if other.target == row.target]
    survey = PurePath(row.file).stem if len(set(stems)) == len(stems) else row.file
    survey = survey if len(stems) > 1 else ""
    return Job(
        step="captures",
        name=row.key.partition(": ")[2],
        spec={
            "reading": row.model_dump(include=READING),
            "target": row.target,
            "survey": survey,
            "level": study.settings.level,
            "seed": study.settings.seed,
        },
        files=[row.file],
        uses=[row.key, "setting seed"],
        gives=[{**row.target._asdict(), "survey": survey or None, "method": "capture_recapture"}],
        target=row.target,
    )


def _recapture_job(study: Study, name: str) -> Job:
    pairs = study.settings.recaptures
    first, second = study.survey(pairs[name].first), study.survey(pairs[name].second)
    is_alone = sum(pair.second == second.survey for pair in pairs.values()) == 1
    label = "two_surveys" if is_alone else f"two_surveys_{first.survey}"
    return Job(
        step="recapture",
        name=name,
        spec={
            "column": f"recapture:{name}",
            "first": first.survey,
            "second": second.survey,
            "label": label,
            "years_apart": second.year - first.year if first.year and second.year else 0,
            "error_model": study.settings.sspse.error_model,
            "level": study.settings.level,
        },
        after=[job_id(step, s.survey) for step in ("ingest", "weight") for s in (first, second)],
        uses=[f"setting recaptures.{name}", "setting sspse.error_model"],
        gives=[{"survey": second.survey, "method": "capture_recapture", "label": label}],
        target=second.target,
    )


def _scale_up_job(study: Study, name: str, column: str) -> Job:
    settings = study.settings.scale_up[name]
    group, target = settings.hidden[column], hidden_target(study, settings, column)
    own = group.visibility.survey if group.visibility else None
    recipes = [sample_recipe(study, sample) for sample in (settings.survey, own) if sample]
    rds = [row for row in analyses.members(study, own or "") if row in study.rds_surveys]
    keys = [*(key for key in type(settings).model_fields if key != "hidden"), f"hidden.{column}"]
    return Job(
        step="scale_up",
        name=f"{name} / {column}",
        spec={
            "name": name,
            "samples": [recipe.spec for recipe in recipes],
            "questions": settings.model_dump(include=set(ScaleUpQuestions.model_fields)),
            "known": settings.known_sizes(study.root),
            "column": column,
            "group": group.model_dump(),
            "target": target,
            "writes_checks": column == min(settings.hidden),
            "smallest_count": study.settings.disclosure.smallest_count,
            "level": study.settings.level,
        },
        files=[settings.known] if isinstance(settings.known, str) else [],
        after=[
            *(job for recipe in recipes for job in recipe.after),
            *(job_id("weight", row.survey) for row in rds),
        ],
        uses=[
            *(f"setting scale_up.{name}.{key}" for key in keys),
            *(use for recipe in recipes for use in recipe.uses),
        ],
        gives=[{**target._asdict(), "survey": settings.survey, "method": "scale_up"}],
        target=target,
    )
