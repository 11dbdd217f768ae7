"""`conventions lexicon`"""

from argparse import ArgumentParser, Namespace

from conventions.cli import flags
from conventions.cli.output import as_json, print_message, print_result
from conventions.corpus.missing_words import MissingWord, missing_words
from conventions.support.terminal import counted


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output_format(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> None:
    missing = flags.call(missing_words, arguments)
    print_result(arguments, as_json(missing), map(_line, missing))
    print_message(f"The lexicon lacks {counted(len(missing), 'word')}.")


def _line(missing: MissingWord) -> str:
    """The word comes first, so the lines that a reviewer keeps are themselves a lexicon."""
    near = f"  near: {', '.join(missing.suggestions)}" if missing.suggestions else ""
    return f"{missing.word:24} {missing.occurrences:>6}  {missing.first_place}{near}"
