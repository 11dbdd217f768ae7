"""`conventions lexicon`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import emit, emit_json, tell
from conventions.corpus.missing_words import missing_words
from conventions.support.terminal import counted


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output_format(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    missing = missing_words(arguments.paths, **flags.options_from(arguments))
    if arguments.output_format == "json":
        emit_json([word._asdict() for word in missing])
    else:
        # The word comes first, so the lines that a reviewer keeps are themselves a lexicon.
        for word, occurrences, place, suggestions in missing:
            near = f"  near: {', '.join(suggestions)}" if suggestions else ""
            emit(f"{word:24} {occurrences:>6}  {place}{near}\n")
    tell(f"The lexicon lacks {counted(len(missing), 'word')}.")
    return 0
