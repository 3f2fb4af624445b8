"""Starting a study's folder."""

from collections.abc import Mapping
from pathlib import Path

from hiddenpop.errors import InputError, some
from hiddenpop.pipeline.files import write_whole

GITIGNORE = """\
# Respondents' data must never reach git.
/data/
/logs/
/.snakemake/
# Made afresh by each run. Frozen results are in releases/.
/reports/
"""


def start_study(root: Path, files: Mapping[str, bytes]) -> None:
    """Write a study's first files, and never over any that are there."""
    taken = [*root.glob("config/*"), *(root / name for name in files if (root / name).exists())]
    if root.is_file() or taken:
        names = some(dict.fromkeys(taken or [root]), most=3)
        raise InputError(f"This would overwrite or mix with {names}. Choose a new folder.")
    write_whole(root, files)
    with (root / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n" * bool(ignored.tell()) + GITIGNORE)
