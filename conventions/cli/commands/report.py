"""`conventions report`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import Notes, complain, tell, with_progress
from conventions.review.release import CLIP_MEGABYTES, report
from conventions.support.terminal import counted


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add = parser.add_argument
    add("--output", "-o", metavar="FILE.html", required=True, help="where to write the page")
    flags.add_force(parser)
    add(
        "--clip-megabytes",
        metavar="N",
        type=float,
        default=CLIP_MEGABYTES,
        help=f"the room in the page for audio clips (default: {CLIP_MEGABYTES})",
    )
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    options = flags.options_from(arguments) | {"progress": with_progress}
    made = report(
        arguments.paths,
        arguments.output,
        clip_megabytes=arguments.clip_megabytes,
        force=arguments.force,
        **options,
    )
    Notes().tell(made.notes)
    for error in made.errors:
        complain(error)
    accepted = f", {made.accepted:,} of them accepted" if made.accepted else ""
    found = f"{counted(made.findings, 'finding')} in {counted(made.stats.files, 'file')}{accepted}"
    tell(f"Wrote {arguments.output}: {found}.")
    return 2 if made.errors else 0
