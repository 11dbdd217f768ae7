"""`conventions compare`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.commands.score import add_report_flags, show
from conventions.scoring.compare.run import TOLERANCE, compare


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", metavar="REF", help="the reference: a file or a folder")
    add("others", metavar="OTHER", nargs="+", help="a file or a folder for each transcriber")
    add("--other-format", metavar="NAME", help="the container of the other transcripts")
    add(
        "--other-convention",
        metavar="NAME|FILE",
        help="their markup (default: their format's, or the reference's)",
    )
    add(
        "--tolerance",
        metavar="SECONDS",
        type=float,
        default=TOLERANCE,
        help=f"for boundaries (default: {TOLERANCE})",
    )
    add_report_flags(parser, top=0)


def run(arguments: Namespace) -> int:
    result = compare(
        arguments.reference,
        arguments.others,
        other_format=arguments.other_format,
        other_convention=arguments.other_convention,
        tolerance=arguments.tolerance,
        **flags.options_from(arguments),
    )
    show(result, arguments)
    return 0
