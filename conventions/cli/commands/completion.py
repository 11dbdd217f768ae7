"""`conventions completion`"""

from argparse import Action, ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Iterable

import shtab

from conventions.cli.main import COMMANDS, make_parser
from conventions.cli.output import emit
from conventions.extension.registry import Registry, installed


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(arguments: Namespace) -> int:
    parser = make_parser(list(COMMANDS))
    _say_what_completes(parser, installed())
    emit(shtab.complete(parser, arguments.shell) + "\n")
    return 0


def _say_what_completes(parser: ArgumentParser, registry: Registry) -> None:
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for subparser in action.choices.values():
                _say_what_completes(subparser, registry)
        elif action.choices or action.nargs == 0:
            continue
        elif names := _names(action, registry):
            action.choices = list(names)
        elif action.metavar == "DIR":
            vars(action)["complete"] = shtab.DIRECTORY
        elif not action.option_strings or any(word in str(action.metavar) for word in ("FILE", "PATH")):
            vars(action)["complete"] = shtab.FILE


def _names(action: Action, registry: Registry) -> Iterable[str] | None:
    """What the plugins provide for this argument."""
    if str(action.metavar).startswith("RULE"):
        return registry.rules
    if action.dest == "output_format":
        return registry.reporters
    catalogs = {"convention": registry.definitions, "format": registry.formats, "style": registry.styles}
    return catalogs.get(action.dest.rpartition("_")[2])  # type: ignore[return-value]
