"""What Snakemake's options ask for, as its own parser reads them with their profiles."""

import io
import re
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stderr

from hiddenpop.errors import InputError

# The parser's names for the options with which Snakemake runs no job.
_LOOKING = (
    *("dryrun", "summary", "detailed_summary", "dag", "rulegraph", "filegraph", "d3dag"),
    *("list_rules", "list_target_rules", "list_changes", "list_input_changes"),
    *("list_params_changes", "list_untracked", "list_conda_envs", "lint", "print_compilation"),
    *("containerize", "unlock", "cleanup_metadata", "cleanup_shadow", "conda_cleanup_envs"),
    *("conda_create_envs_only", "container_cleanup_images", "archive"),
)


def parse_options(arguments: Sequence[str]) -> Namespace:
    from snakemake import cli

    with redirect_stderr(io.StringIO()) as said:
        try:
            options = cli.parse_args(list(arguments))[1]
        except SystemExit as end:
            if not end.code:
                raise
            refusal = re.split("[Ee]rror: ", said.getvalue())[-1].strip().rstrip(".")
            raise InputError(f"Snakemake's options: {refusal}. See 'snakemake --help'.") from None
    return options


def only_looks(options: Namespace) -> bool:
    reports = (options.report or options.reporter) and not options.report_after_run
    return bool(reports) or any(getattr(options, name) for name in _LOOKING)


def refuse_overrides(options: Namespace) -> None:
    if options.config or options.configfile:
        raise InputError(
            "--config and --configfile are not taken, so that a study's folder always says how "
            "its results were made. Edit config/config.yaml instead."
        )
