"""`conventions report`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import print_message, print_notes
from conventions.review.release import CLIP_MEGABYTES, report
from conventions.support.terminal import counted


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output(parser, "FILE.html", "where to write the page", required=True)
    meaning = f"the most audio to put in the page (default: {CLIP_MEGABYTES})"
    parser.add_argument("--clip-megabytes", metavar="N", type=float, help=meaning)
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    made = flags.call(report, arguments)
    print_notes(*made.notes)
    for error in made.errors:
        print_message(error, "error")
    accepted = f", {made.accepted:,} of them accepted" if made.accepted else ""
    found = f"{counted(made.findings, 'finding')} in {counted(made.stats.files, 'file')}{accepted}"
    print_message(f"Wrote {arguments.output}: {found}.")
    return 2 if made.errors else 0
