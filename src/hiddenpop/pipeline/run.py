"""Running the packaged workflow on a study, with a progress bar in place of Snakemake's log."""

import io
import re
import sys
from collections.abc import Sequence
from contextlib import chdir, redirect_stderr
from pathlib import Path

from tqdm import tqdm

from hiddenpop.errors import InputError, some
from hiddenpop.pipeline import rules
from hiddenpop.pipeline.files import LOGS, workflow_home
from hiddenpop.pipeline.launch import prepare, sole_use, tidy
from hiddenpop.pipeline.looking import stand_in
from hiddenpop.pipeline.options import only_looks, parse_options, refuse_overrides
from hiddenpop.pipeline.outcome import Outcome

LOG = LOGS / "snakemake.log"


def run_study(root: Path, options: Sequence[str] = ()) -> int:
    """Bring the study's results up to date, say how that went, and give the exit code."""
    arguments = _arguments(options)
    asked = parse_options(arguments) if options else None
    if asked and only_looks(asked):
        refuse_overrides(asked)
        with stand_in(root) as folder:
            return _snakemake(folder, arguments)
    with sole_use(root):
        try:
            if asked:
                refuse_overrides(asked)
            due = prepare(root)
            fault = _run_jobs(root.resolve(), arguments, len(due)) if due or options else None
            outcome = Outcome.of_run(root, due, fault=fault)
        except InputError as error:
            outcome = Outcome("bad_input", list(error.problems))
        except OSError as error:
            outcome = Outcome("fault", [f"{error}. Mend that, then run the same command."])
        return outcome.announce(root)


class _Transcript(io.StringIO):
    """Keeps what Snakemake says, and moves the bar when it counts a finished job."""

    def __init__(self, bar: tqdm) -> None:
        super().__init__()
        self.bar = bar

    def write(self, text: str) -> int:
        if count := re.search(r"(\d+) of (\d+) steps", text):
            self.bar.total = int(count[2])
            self.bar.update(int(count[1]) - self.bar.n)
        return super().write(text)


def _run_jobs(root: Path, arguments: Sequence[str], jobs: int) -> str | None:
    """Gives Snakemake's complaint, if it has one."""
    shape = "{desc} {bar} {n} of {total} jobs, {elapsed}"
    bar = tqdm(total=jobs + 1, desc="Running", bar_format=shape, disable=None, file=sys.stderr)
    with bar, redirect_stderr(_Transcript(bar)) as transcript:
        code = _snakemake(root, arguments)
        bar.update(0 if code else bar.total - bar.n)
    (root / LOG).write_text(transcript.getvalue(), encoding="utf-8")
    tidy(root)
    return _complaint(transcript.getvalue()) if code else None


def _snakemake(folder: Path, arguments: Sequence[str]) -> int:
    """Run Snakemake in this process, so that killing one kills both. Gives its exit code."""
    from snakemake import cli

    # Snakemake changes directory, and this changes back.
    with chdir(Path.cwd()), rules.prepared_by_caller():
        try:
            cli.main(["--directory", str(folder), *arguments])
        except SystemExit as end:
            return int(bool(end.code))
    return 0


def _complaint(said: str) -> str:
    if stopped := re.findall(r"^ *log: logs/(\S+)\.log \(check log", said, re.MULTILINE):
        return (
            f"These jobs were stopped: {some(dict.fromkeys(stopped))}. They were interrupted, or "
            f"ran out of memory or time; see {LOG}. The same command carries on from here."
        )
    last_words = "\n".join(said.strip().splitlines()[-12:])
    return f"Snakemake stopped. Its log, {LOG}, ends:\n{last_words}"


def _arguments(options: Sequence[str]) -> list[str]:
    home = workflow_home()
    return [
        *("--snakefile", str(home / "Snakefile")),
        *("--workflow-profile", str(home / "profiles" / "default")),
        *_with_packaged_profiles(options, home / "profiles"),
    ]


def _with_packaged_profiles(options: Sequence[str], profiles: Path) -> list[str]:
    """`--profile slurm` means the packaged profile, unless a folder here has that name."""
    words = [word for option in options for word in re.split("(?<=^--profile)=", option)]
    for position, word in enumerate(words[1:], start=1):
        packaged = profiles / word.removeprefix("profiles/")
        if words[position - 1] == "--profile" and packaged.is_dir() and not Path(word).exists():
            words[position] = str(packaged)
    return words
