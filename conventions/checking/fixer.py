"""Applying fixes in memory, again and again until none is left."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from difflib import unified_diff
from io import StringIO
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from conventions.checking.checker import Checker, Review
from conventions.errors import ReadError, WriteError
from conventions.model.findings import Finding, Fix
from conventions.model.source import Edit, Source
from conventions.settings.transcript import Transcript

# One fix can uncover another in the same token, but never this many times over.
_MOST_PASSES = 20


class Fixed(NamedTuple):
    transcript: Transcript
    remaining: Review
    applied: int
    sources: list[Source]
    """The edited files, not yet saved: the transcript first, then its companions."""
    notes: list[str]


def fix(transcript: Transcript, checker: Checker, unsafe: bool = False) -> Fixed:
    """Accepted findings are left alone, and so is all of a file in which a rule blocks fixes."""
    path = transcript.document.path
    sources: dict[Path, Source] = {}
    count, notes = 0, list[str]()
    # Kept by place too, since fixes around an accepted finding can part it from its entry.
    accepted: set[tuple[str, int]] = set()
    for _ in range(_MOST_PASSES):
        review = checker.review(transcript)
        if not count and (found := blocker(transcript, checker, review)):
            note = f"{found.path}:{found.line}: not fixed, because of {found.rule}: {found.message}"
            return Fixed(transcript, review, 0, [], [note])
        accepted.update(_place(finding, transcript) for finding, _ in review.accepted if finding.fix)
        fixable = [
            f
            for f in review.new
            if f.fix and f.path == str(path) and (unsafe or f.fix.safety == "safe")
            if _place(f, transcript) not in accepted
        ]
        if not fixable:
            return Fixed(transcript, review, count, list(sources.values()), list(dict.fromkeys(notes)))
        fixes = _compatible(finding.fix for finding in fixable if finding.fix)
        edits = sorted(edit for each in fixes for edit in each.edits)
        transcript, edited, stale = apply(transcript, edits)
        accepted = _moved(accepted, edits)
        sources.update({source.path: source for source in edited})
        count += len(fixes)
        notes += stale
    rules = ", ".join(sorted({finding.rule for finding in fixable}))
    raise WriteError(f"{path}: not fixed: the fixes of {rules} never settle; they may undo each other")


def blocker(transcript: Transcript, checker: Checker, review: Review) -> Finding | None:
    """The first finding that forbids fixing the file. Accepting it in a baseline does not lift that."""
    blocking = {rule.name for rule in checker.rules(transcript.convention) if rule.blocks_fixes}
    findings = [*review.new, *(finding for finding, _ in review.accepted)]
    return next((finding for finding in findings if finding.rule in blocking), None)


def apply(transcript: Transcript, edits: Iterable[Edit]) -> tuple[Transcript, list[Source], Sequence[str]]:
    """The transcript after edits, the files that change with it, and notes on those that could not."""
    edited = transcript.document.source.edited(edits)
    try:
        after = transcript.reread([edited])
    except ReadError as error:
        raise WriteError(
            f"{edited.path}: not fixed: the result would be unreadable ({error.cause})"
        ) from None
    companions, notes = transcript.format.follow(transcript.document, after.document)
    return after.reread(companions) if companions else after, [edited, *companions], notes


def _place(finding: Finding, transcript: Transcript) -> tuple[str, int]:
    source = transcript.document.source
    inside = finding.path == str(source.path)
    return finding.rule, source.line_starts[finding.line - 1] + finding.column - 1 if inside else -1


def _moved(places: set[tuple[str, int]], edits: Sequence[Edit]) -> set[tuple[str, int]]:
    ends = [edit.end for edit in edits]
    growth = list(accumulate((len(text) - (end - start) for start, end, text in edits), initial=0))
    return {(rule, offset + growth[bisect_right(ends, offset)]) for rule, offset in places}


def _compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Those that touch no narrower one. The rest wait for the next pass.

    A stray character must go before the fix for its token can match it.
    """
    chosen: list[Fix] = []
    taken: set[int] = set()
    for each in sorted(fixes, key=lambda fix: sum(edit.end - edit.start for edit in fix.edits)):
        touched = {offset for edit in each.edits for offset in _reach(edit)}
        if taken.isdisjoint(touched):
            chosen.append(each)
            taken |= touched
    return chosen


def _reach(edit: Edit) -> range:
    return range(edit.start, max(edit.end, edit.start + 1))


def diff(source: Source) -> str:
    """An edited source's changes, as a unified diff."""
    before, after = (StringIO(text, newline="").readlines() for text in (source.unedited, source.text))
    lines = unified_diff(before, after, str(source.path), str(source.path), n=1)
    return "".join(
        line if line[-1] in "\r\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
