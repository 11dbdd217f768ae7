"""`conventions convert`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.exporting import add_output, deliver, workspace_for
from conventions.converting.run import Converter
from conventions.exporting.export import Export, Target


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add = parser.add_argument
    add(
        "--to",
        metavar="FORMAT",
        required=True,
        help="isip, textgrid, eaf, stm, ctm, trn, text, kaldi, jsonl, table, turns or plain",
    )
    add("--to-convention", metavar="NAME|FILE", help="translate the markup too: from ldc or treebank to isip")
    add_output(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = workspace_for(arguments)
    target = Target(workspace, arguments.to, arguments.output)
    export = Export(target, Converter(workspace, arguments.to_convention), "converted")
    return deliver(export, arguments.paths, arguments.force)
