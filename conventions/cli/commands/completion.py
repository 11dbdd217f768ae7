"""`conventions completion`"""

from argparse import ArgumentParser, Namespace, _SubParsersAction

import shtab

from conventions.cli.output import print_data
from conventions.cli.parser import COMMANDS, make_parser, plugin_names
from conventions.extension.registry import installed


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(arguments: Namespace) -> None:
    parser = make_parser(list(COMMANDS))
    _add_completions(parser)
    print_data(shtab.complete(parser, arguments.shell) + "\n")


def _add_completions(parser: ArgumentParser) -> None:
    for action in parser._actions:
        metavar = str(action.metavar)
        if isinstance(action, _SubParsersAction):
            for subparser in action.choices.values():
                _add_completions(subparser)
        elif (
            names := list(installed().rules)
            if metavar.startswith("RULE")
            else plugin_names(action, installed())
        ):
            action.choices = names
        elif metavar == "DIR":
            vars(action)["complete"] = shtab.DIRECTORY
        elif "FILE" in metavar or "PATH" in metavar or not (action.option_strings or action.choices):
            vars(action)["complete"] = shtab.FILE
