"""`conventions normalize`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from conventions.cli import flags
from conventions.cli.output import Notes, complain, emit, with_progress
from conventions.errors import ContentError, ConventionsError
from conventions.normalizing.run import Styler, Written, write_normalized
from conventions.settings.workspace import Workspace
from conventions.terminal import counted
from conventions.writing import refuse_to_overwrite, write_text


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add = parser.add_argument
    add("--style", metavar="NAME|FILE", help="snor (default), hub5, kaldi, rm, none, or your own")
    add("--to", metavar="FORMAT", default="trn", help="trn (default), text, stm, ctm, jsonl or kaldi")
    add("--skip-empty", action="store_true", help="leave out utterances that have no words left")
    add("--output", "-o", metavar="PATH", type=Path, help="write here instead of to standard output")
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = Workspace(flags.options_from(arguments))
    format, files = workspace.format(arguments.to), workspace.find(arguments.paths)
    written = write_normalized(Styler(workspace, arguments.style), files, arguments.to, arguments.skip_empty)
    pieces = format.join(_texts(with_progress(written, len(files), "Normalizing"), arguments.output))
    if arguments.output:
        refuse_to_overwrite(arguments.output, map(Path, files))
        write_text(arguments.output, pieces)
    else:
        for piece in pieces:
            emit(piece)
    return 0


def _texts(written: Iterable[Written], output: Path | None) -> Iterator[str]:
    """Names each failure as it comes, and raises at the end if there was any."""
    notes, exit_codes = Notes(), []
    for result in written:
        notes.tell(result.notes)
        if result.error:
            complain(result.error)
            exit_codes.append(result.error.exit_code)
        else:
            yield result.text
    if exit_codes:
        failure = ContentError if max(exit_codes) == ContentError.exit_code else ConventionsError
        outcome = f"{output} was not written" if output else "the output leaves that out"
        raise failure(f"{counted(len(exit_codes), 'file')} could not be normalized; {outcome}")
