"""`conventions normalize`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.exporting import add_output, deliver, workspace_for
from conventions.normalizing.run import normalized_export, normalized_target


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add = parser.add_argument
    add("--style", metavar="NAME|FILE", help="snor (default), hub5, kaldi, rm, none, or your own")
    add("--to", metavar="FORMAT", help="trn, text, stm, ctm, jsonl or kaldi (default: by -o's name, or trn)")
    add("--glm", metavar="FILE", help="then apply a NIST mapping file, as `csrfilt.sh -dh` does")
    add("--skip-empty", action="store_true", help="leave out utterances that have no words left")
    add_output(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    target = normalized_target(workspace_for(arguments), arguments.to, arguments.output)
    export = normalized_export(target, arguments.style, arguments.glm, arguments.skip_empty)
    return deliver(export, arguments.paths, arguments.force)
