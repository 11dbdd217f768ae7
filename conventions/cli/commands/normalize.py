"""`conventions normalize`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import print_data, print_notes
from conventions.exporting.export import Export
from conventions.normalizing.run import normalized_export, normalized_target
from conventions.settings.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--style", metavar="NAME|FILE", help="how to write the words")
    add("--to", metavar="FORMAT", help="the format to write, if the name after -o does not show it")
    add("--glm", metavar="FILE", help="then apply a NIST mapping file, as `csrfilt.sh -dh` does")
    add("--skip-empty", action="store_true", help="leave out utterances that have no words left")
    add_export_flags(parser)


def add_export_flags(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output(parser, "PATH", "write to this file or folder instead of standard output")
    flags.add_common(parser)


def run(arguments: Namespace) -> None:
    target = normalized_target(Workspace(flags.options_from(arguments)), arguments.to, arguments.output)
    write(normalized_export(target, arguments.style, arguments.glm, arguments.skip_empty), arguments)


def write(export: Export, arguments: Namespace) -> None:
    if export.target.path:
        export.save(arguments.paths, print_notes, arguments.force)
    else:
        for piece in export.stream(arguments.paths, print_notes):
            print_data(piece)
