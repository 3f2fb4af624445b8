"""hiddenpop example"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hiddenpop.commands.scaffold import start_study
from hiddenpop.steps.example_study import example_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="DIR", help="a new folder")


def main(options: Namespace) -> None:
    start_study(options.study, example_files())
    print(f"Wrote the example, whose data are simulated. Next: hiddenpop run {options.study}")
