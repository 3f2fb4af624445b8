"""hiddenpop release"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hiddenpop.pipeline.launch import sole_use
from hiddenpop.pipeline.releases.freeze import freeze
from hiddenpop.study.load import load_study


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="DIR", help="the study's folder")
    parser.add_argument("name", metavar="NAME", help="the release's name, such as 2026")


def main(options: Namespace) -> None:
    with sole_use(options.study):
        print(f"Frozen in {freeze(load_study(options.study), options.name)}")
