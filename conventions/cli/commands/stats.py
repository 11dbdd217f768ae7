"""`conventions stats`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from conventions.cli import flags, work_log
from conventions.cli.output import Notes, emit, emit_json, emit_lines, with_progress
from conventions.corpus.sittings import without_log_columns
from conventions.corpus.stats import Stats, count_files, summarize
from conventions.settings.workspace import Workspace
from conventions.support.terminal import printable


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output_format(parser)
    work_log.add_arguments(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    work = work_log.work_from(arguments)
    options = flags.options_from(arguments)
    workspace = Workspace(without_log_columns(options) if work else options)
    files = workspace.find(arguments.paths)
    stats = summarize(with_progress(count_files(workspace, files), len(files), "Counting"), files.left_out)
    Notes().tell(stats.notes + (work.notes if work else []))
    if arguments.output_format == "json":
        emit_json(stats.as_json() | ({"work": work.as_json()} if work else {}))
    elif work:
        emit(_table(stats.figures()))
        emit_lines(["", *work_log.work_lines(work)])
    else:
        emit("\n".join(_sections(stats)))
    return 0


def _sections(stats: Stats) -> Iterator[str]:
    yield _table(stats.figures())
    if stats.markup:
        yield "Markup\n" + _table([(f"  {name}", f"{number:,}", "") for name, number in stats.markup.items()])
    if stats.one_word:
        rows = [(f"  {word}", f"{number:,}", f"{share:6.1%}") for word, number, share in stats.one_word]
        yield _table([("One-word utterances", f"{stats.one_word_utterances:,}", "cumulative"), *rows])
    for histogram in stats.histograms.values():
        yield histogram.drawn()


def _table(rows: list[tuple[str, str, str]]) -> str:
    lines = (f"{printable(label):28} {value:>11}  {printable(remark)}" for label, value, remark in rows)
    return "".join(f"{line.rstrip()}\n" for line in lines)
