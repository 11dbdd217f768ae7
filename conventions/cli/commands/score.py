"""`conventions score`"""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from conventions.cli import flags
from conventions.cli.output import emit_json, emit_lines, tell

if TYPE_CHECKING:
    from conventions.scoring.compare.run import Comparison
    from conventions.scoring.results import Score


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a whole number")
    return int(text)


def add_report_flags(parser: ArgumentParser, top: int) -> None:
    add = parser.add_argument
    add("--details", action="store_true", help="show each utterance, aligned")
    add(
        "--top",
        metavar="N",
        type=_count,
        default=top,
        help=f"how many of the commonest errors to list (default: {top})",
    )
    add("--report", metavar="FILE.html", help="also write a page of coloured alignments")
    flags.add_force(parser)
    flags.add_output_format(parser)
    flags.add_common(parser)


def show(result: "Score | Comparison", arguments: Namespace) -> None:
    if arguments.report:
        from conventions.review.alignments import report_alignments

        report_alignments(result, arguments.report, force=arguments.force)
    if arguments.output_format == "json":
        from conventions.scoring.output.as_json import as_json

        emit_json(as_json(result, arguments.details, arguments.top))
    else:
        from conventions.scoring.output.as_text import as_text

        emit_lines(as_text(result, arguments.details, arguments.top))
    for line in result.left_out:
        tell(line, "note")
    for warning in result.warnings:
        tell(warning, "warning")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", metavar="REF", help="the reference: a file or a folder")
    add("hypotheses", metavar="HYP", nargs="+", help="a file or a folder for each system")
    add("--style", metavar="NAME|FILE", help="snor (default), hub5, kaldi, rm, none, or your own")
    add("--hyp-format", metavar="NAME", help="the container of the hypotheses")
    add("--hyp-convention", metavar="NAME|FILE", help="their markup (default: their format's, or written)")
    add("--glm", metavar="FILE", help="apply a NIST mapping file to both sides, as `csrfilt.sh -dh` does")
    add("--homophones", metavar="FILE", help="count as correct the words that share a line of this file")
    add("--characters", action="store_true", help="score characters, without spaces, instead of words")
    add("--only-present", action="store_true", help="leave out utterances that a hypothesis lacks")
    add_report_flags(parser, top=10)


def run(arguments: Namespace) -> int:
    # Scoring multiplies no matrices, and starting those threads is a third of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from conventions.scoring.run import score

    result = score(
        arguments.reference,
        arguments.hypotheses,
        style=arguments.style,
        hyp_format=arguments.hyp_format,
        hyp_convention=arguments.hyp_convention,
        glm=arguments.glm,
        homophones=arguments.homophones,
        characters=arguments.characters,
        only_present=arguments.only_present,
        **flags.options_from(arguments),
    )
    show(result, arguments)
    return 0
