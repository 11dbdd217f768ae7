"""Choosing a command, and turning errors into messages and exit codes."""

import atexit
import gc
import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from conventions.cli.output import complain
from conventions.cli.piping import sparing_the_buffer
from conventions.support.errors import ConventionsError
from conventions.support.inputs import recording_inputs
from conventions.support.version import __version__

COMMANDS = {
    "check": "Find, and fix, what breaks the convention",
    "normalize": "Turn marked-up transcripts into plain words",
    "score": "Measure a recogniser's word error rate",
    "compare": "Cross-validate transcribers against a reference",
    "convert": "Change a transcript's format or convention",
    "segment": "Propose utterance boundaries from audio",
    "stats": "Count a corpus's utterances, words and hours",
    "report": "Write one HTML page for reviewing a release",
    "lexicon": "List the words that the lexicon lacks",
    "testset": "Audit or select a test set",
    "rules": "List the rules",
    "explain": "Print one rule's page",
    "init": "Write a starting configuration",
    "lsp": "Serve an editor over standard input and output",
    "completion": "Print a shell completion script",
}


def make_parser(commands: Sequence[str]) -> ArgumentParser:
    """The parser, with the arguments of these commands only: the others' modules stay unloaded."""
    parser = ArgumentParser(prog="conventions", description="Check, normalize and score speech transcripts.")
    parser.add_argument("--version", action="version", version=f"conventions {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in commands or COMMANDS:
        summary = COMMANDS[name]
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        if commands:
            module = import_module(f"conventions.cli.commands.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Reading makes millions of short-lived lists and almost no cycles.
    gc.set_threshold(200_000, 20, 20)
    # Nor need the last collection visit all that was loaded.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with sparing_the_buffer(arguments), recording_inputs():
            parsed = make_parser([name for name in arguments[:1] if name in COMMANDS]).parse_args(arguments)
            code: int = parsed.run(parsed)
        sys.stdout.flush()
        return code
    except ConventionsError as error:
        complain(error)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _discard_output()
        return 141
    except MemoryError:
        complain("there is not enough memory for this input")
        return 2
    except OSError as error:
        complain(f"{error.filename or 'output'}: {error.strerror or error}")
        _discard_output()
        return 2


def _discard_output() -> None:
    """Or Python would try to flush it again on exit, and print that failure too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
