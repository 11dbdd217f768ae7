"""`conventions lsp`"""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import redirect_stdout

from conventions.cli import flags


def add_arguments(parser: ArgumentParser) -> None:
    # Some editors add it to every server's command.
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> None:
    from conventions.lsp.server import make_server

    server = make_server(flags.options_from(arguments))
    # The server closes its output on exit, and a plugin's `print` must not get into it.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output, redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, output)
