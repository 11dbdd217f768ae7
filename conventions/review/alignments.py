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
from conventions.support.terminal import percent, printable


def report_alignments(result: Score | Comparison, output: PathName, *, force: bool = False) -> None:
    """Write an HTML page of the alignments in the `result` of `score` or `compare`. Returns nothing.

    Raises `WriteError` if `output` is a file other than one of these pages, unless `force`, and
    `ConventionsError` if the words are too many for a page.
    """
    systems = result.systems if isinstance(result, Score) else [each.score for each in result.transcribers]
    words = sum(system.total.words + system.total.insertions for system in systems)
    if words > limits.PAGE_WORDS:
        raise ConventionsError(
            f"a page holds up to {limits.PAGE_WORDS:,} aligned words, and these make {words:,};"
            " report on fewer systems or files"
        )
    data = {
        "systems": [list(map(_shown, system.utterances())) for system in systems],
        "unit": "character" if result.method.characters else "word",
    }
    page = render("alignments.html", ["alignments.js"], data, result=result, systems=systems, percent=percent)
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
