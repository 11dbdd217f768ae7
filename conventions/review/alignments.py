"""The page of coloured alignments, for `score` and `compare`."""

from pathlib import Path
from typing import Any

from conventions.model.findings import seconds
from conventions.review.page import render, write_page
from conventions.scoring.compare.run import Comparison
from conventions.scoring.results import Score, ScoredUtterance
from conventions.settings.options import PathName
from conventions.support import limits
from conventions.support.errors import ConventionsError
from conventions.support.terminal import counted, percent, printable


def report_alignments(result: Score | Comparison, output: PathName, *, force: bool = False) -> None:
    """Write an HTML page of the alignments in what `score` or `compare` returned. Returns nothing.

    Raises `WriteError` if `output` is a file other than one of these pages, unless `force`, and
    `ConventionsError` if the words are too many for a page.
    """
    if isinstance(result, Score):
        title, noun, systems, tests, transcribers = "Scores", "System", result.systems, result.tests, []
    else:
        title, noun, tests, transcribers = "Cross-validation", "Transcriber", [], result.transcribers
        systems = [each.score for each in transcribers]
    words = sum(system.total.words + system.total.insertions for system in systems)
    if words > limits.PAGE_WORDS:
        raise ConventionsError(
            f"a page holds up to {limits.PAGE_WORDS:,} aligned words, and these make {words:,};"
            " report on fewer systems or files"
        )
    page = render(
        "alignments.html",
        ["alignments.js"],
        {
            "systems": [list(map(_shown, system.utterances())) for system in systems],
            "unit": "character" if result.method.characters else "word",
        },
        title=title,
        subject=systems[0].name if len(systems) == 1 else counted(len(systems), noun.lower()),
        errors=[],
        notes=result.warnings,
        noun=noun,
        method=result.method,
        systems=systems,
        tests=tests,
        transcribers=transcribers,
        tolerance=None if isinstance(result, Score) else result.tolerance,
        percent=percent,
    )
    write_page(Path(output), page, force)


def _shown(utterance: ScoredUtterance) -> dict[str, Any]:
    """Each side is one string with a field for each edit, which is far smaller than lists."""
    heading, counts, steps = utterance
    return {
        "id": printable(heading.id),
        "speaker": printable(heading.speaker),
        "start": seconds(heading.start),
        "end": seconds(heading.end),
        "words": counts.words,
        "errors": counts.errors,
        "edits": utterance.edits,
        "reference": "\t".join([printable(step.reference or "") for step in steps]),
        "hypothesis": "\t".join([printable(step.hypothesis or "") for step in steps]),
    }
