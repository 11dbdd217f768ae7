"""`conventions explain`"""

from argparse import ArgumentParser, Namespace

from conventions.checking.pages import explain
from conventions.cli import flags
from conventions.cli.output import emit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE")
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    page = explain(arguments.rule, **flags.options_from(arguments))
    emit(page.markdown())
    if not page.enabled:
        emit(f"\nThis rule is off here. Turn it on with --extend-select {page.name}\n")
    return 0
