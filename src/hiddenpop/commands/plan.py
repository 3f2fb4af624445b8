"""hiddenpop plan"""

from argparse import ArgumentParser, Namespace

from hiddenpop.commands import plan_calculators, plan_study


def configure(parser: ArgumentParser) -> None:
    choices = parser.add_subparsers(required=True, metavar="QUESTION")
    for name, (answer, options) in (plan_calculators.COMMANDS | plan_study.COMMANDS).items():
        command = choices.add_parser(name, help=answer.__doc__, description=answer.__doc__)
        options(command)
        command.set_defaults(answer=answer)


def main(options: Namespace) -> None:
    for line in options.answer(options):
        print(line)
