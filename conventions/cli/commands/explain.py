"""`conventions explain`"""

from argparse import ArgumentParser, Namespace

from conventions.checking.pages import explain
from conventions.cli import flags
from conventions.cli.output import print_data


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a name that `conventions rules` lists")
    flags.add_common(parser)


def run(arguments: Namespace) -> None:
    page = explain(arguments.rule, **flags.options_from(arguments))
    print_data(page.markdown())
    if not page.enabled:
        print_data(f"\nThis rule is off here. Turn it on with --extend-select {page.name}\n")
