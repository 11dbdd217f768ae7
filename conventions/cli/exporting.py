"""What `normalize` and `convert` share."""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import Notes, emit, with_progress
from conventions.exporting.export import Export
from conventions.settings.options import Paths
from conventions.settings.workspace import Workspace


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output", "-o", metavar="PATH", help="a file or folder, in place of standard output"
    )
    flags.add_force(parser)


def workspace_for(arguments: Namespace) -> Workspace:
    return Workspace(flags.options_from(arguments) | {"progress": with_progress})


def deliver(export: Export, paths: Paths, force: bool) -> int:
    notes = Notes()

    def tell(note: str) -> None:
        notes.tell([note])

    if export.target.path:
        export.save(paths, tell, force)
    else:
        for piece in export.stream(paths, tell):
            emit(piece)
    return 0
