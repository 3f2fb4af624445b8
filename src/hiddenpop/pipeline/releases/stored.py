"""Reading the frozen rounds under releases/."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hiddenpop.errors import InputError, some, suggest
from hiddenpop.pipeline.files import RELEASES, file_digest

FORMAT = 1
"""Raise this only together with a migration in `open_release` and a stored release in the tests."""
RECORD = "release.json"


@dataclass(frozen=True)
class Release:
    name: str
    manifest: dict[str, Any]
    estimates: list[dict[str, Any]]


def records(root: Path) -> dict[str, dict[str, Any]]:
    """Each release's record, by name, from the oldest to the newest."""
    found = {}
    for path in root.glob(f"{RELEASES}/[!.]*/{RECORD}"):
        try:
            record = json.loads(path.read_bytes())
            found[record["number"], path.parent.name] = record
        except (ValueError, KeyError, TypeError):
            where = path.relative_to(root).as_posix()
            raise InputError(f"{where} is damaged. Restore it from a backup.") from None
    return {name: found[number, name] for number, name in sorted(found)}


def last_release(root: Path) -> dict[str, Any] | None:
    """Its name and checksums, which is all that a report depends on."""
    for name, record in reversed(records(root).items()):
        return {"name": name, "checksums": record.get("checksums")}
    return None


def open_release(root: Path, name: str) -> Release:
    """The release, once every file in it has been checked against its checksum."""
    known = records(root)
    if name not in known:
        raise InputError(f"There is no release '{name}' in {RELEASES}/. {suggest(name, known)}")
    folder, record = root / RELEASES / name, known[name]
    if record["format"] > FORMAT:
        raise InputError(f"The release '{name}' is from a later hiddenpop. Upgrade to open it.")
    altered = [
        file
        for file, checksum in record["checksums"].items()
        if not (folder / file).is_file() or file_digest(folder / file) != checksum
    ]
    if altered:
        raise InputError(
            f"The release '{name}' has changed since it was frozen: {some(altered)}. "
            "Restore it from a backup."
        )
    contents = (
        json.loads((folder / f"{part}.json").read_bytes()) for part in ("manifest", "estimates")
    )
    return Release(name, *contents)
