"""`conventions convert`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.commands.normalize import add_export_flags, write
from conventions.converting.run import Converter
from conventions.exporting.export import Export, Target
from conventions.settings.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FORMAT", required=True, help="the format to write")
    parser.add_argument("--to-convention", metavar="NAME|FILE", help="also translate the markup to")
    add_export_flags(parser)


def run(arguments: Namespace) -> None:
    workspace = Workspace(flags.options_from(arguments))
    target = Target(workspace, arguments.to, arguments.output)
    write(Export(target, Converter(workspace, arguments.to_convention), "converted"), arguments)
