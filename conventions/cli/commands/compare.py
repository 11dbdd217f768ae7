"""`conventions compare`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.commands.score import add_report_flags, show
from conventions.scoring.compare.run import TOLERANCE, compare


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", metavar="REF", help="the reference: a file or a folder")
    add("others", metavar="OTHER", nargs="+", help="a file or a folder for each transcriber")
    add("--other-format", metavar="NAME", help="the file format of the other transcripts")
    meaning = "their convention, if it is not their format's or the reference's"
    add("--other-convention", metavar="NAME|FILE", help=meaning)
    meaning = f"how far apart two boundaries may be and still agree (default: {TOLERANCE})"
    add("--tolerance", metavar="SECONDS", type=float, help=meaning)
    add_report_flags(parser, top=0)


def run(arguments: Namespace) -> None:
    show(flags.call(compare, arguments), arguments)
