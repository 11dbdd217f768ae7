"""The flags that commands share, and the `Options` that they become."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from typing import Any, cast

from conventions.cli.output import with_progress
from conventions.settings.options import Options
from conventions.support.errors import ConfigError


def comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _column(text: str) -> tuple[str, str]:
    role, equals, heading = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"`{text}` should be ROLE=HEADING, as in text=transcript")
    return role, heading


def _jobs(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a number of processes")
    return int(text)


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")


def add_common(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add("--convention", metavar="NAME|FILE", help="the markup and rules of the text")
    add("--format", metavar="NAME", help="the container, if the file's name and shape do not tell")
    add("--config", metavar="FILE", help="use this instead of the nearest conventions.toml")
    add(
        "--lexicon", metavar="FILE", action="append", help="a word list or pronouncing dictionary; repeatable"
    )
    add("--encoding", metavar="NAME", help="of files with no byte-order mark (default: utf-8)")
    add("--tier", dest="tiers", metavar="NAME", action="append", help="read only this tier; repeatable")
    add("--column", dest="columns", metavar="ROLE=HEADING", type=_column, action="append", help="repeatable")
    add("--exclude", metavar="GLOB", action="append", help="leave these files alone; repeatable")
    add(
        "--brackets",
        choices=("events", "speech"),
        help="what [ ] and < > hold, where their words leave a doubt",
    )
    add("--stdin-filename", metavar="NAME", help="the name that standard input goes by")
    add("--jobs", "-j", metavar="N", type=_jobs, default=0, help="processes to use (default: as many as pay)")


def add_selection(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("choosing rules")
    for flag, meaning in (
        ("--select", "run only these rules"),
        ("--extend-select", "run these rules too"),
        ("--ignore", "do not run these rules"),
    ):
        group.add_argument(flag, metavar="RULE,…", type=comma_list, action="extend", help=meaning)
    group.add_argument("--baseline", metavar="FILE", help="leave out the findings that this file accepts")
    group.add_argument(
        "--no-baseline", dest="baseline", action="store_const", const=False, help="show accepted findings too"
    )
    group.add_argument("--audio", metavar="FILE|DIR", help="run the acoustic rules against this audio")


def add_force(parser: ArgumentParser) -> None:
    meaning = "overwrite a file that may hold someone's work, though never an input"
    parser.add_argument("--force", action="store_true", help=meaning)


def add_output_format(parser: ArgumentParser) -> None:
    parser.add_argument("--output-format", choices=("text", "json"), default="text")


def add_decimal_mark(parser: _ActionsContainer) -> None:
    parser.add_argument("--decimal-mark", choices=("point", "comma"), help="how to read 1.234 in a table")


def options_from(arguments: Namespace) -> Options:
    given: dict[str, Any] = {key: getattr(arguments, key, None) for key in Options.__annotations__}
    for key in ("audio", "select"):
        # A script's unset variable must not turn a check into a pass.
        if given[key] in ("", []):
            raise ConfigError(f"--{key} is given, but names nothing")
    given["columns"] = given["columns"] and dict(given["columns"])
    given["progress"] = given["audio"] and with_progress
    return cast(Options, {key: value for key, value in given.items() if value is not None})
