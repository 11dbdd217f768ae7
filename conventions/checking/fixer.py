"""Applying fixes in memory, again and again until none is left."""

from collections.abc import Callable, Iterable
from difflib import unified_diff
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from conventions.errors import ReadError, WriteError
from conventions.model.findings import Finding, Fix
from conventions.model.source import Edit, Source
from conventions.settings.workspace import Transcript

# One fix can uncover another in the same token, but never this many times over.
_MOST_PASSES = 20


class Fixed(NamedTuple):
    transcript: Transcript
    remaining: list[Finding]
    applied: int
    sources: list[Source]
    """The edited files, not yet saved: the transcript first, then its companions."""
    notes: list[str]


def fix(transcript: Transcript, check: Callable[[Transcript], list[Finding]], unsafe: bool = False) -> Fixed:
    path = transcript.document.path
    sources: dict[Path, Source] = {}
    count, notes = 0, list[str]()
    for _ in range(_MOST_PASSES):
        findings = check(transcript)
        fixable = [
            f for f in findings if f.fix and f.path == str(path) and (unsafe or f.fix.safety == "safe")
        ]
        if not fixable:
            return Fixed(transcript, findings, count, list(sources.values()), list(dict.fromkeys(notes)))
        fixes = _compatible(finding.fix for finding in fixable if finding.fix)
        edited = transcript.document.source.edited(edit for each in fixes for edit in each.edits)
        try:
            after = transcript.reread([edited])
        except ReadError as error:
            raise WriteError(f"{path}: not fixed: the result would be unreadable ({error.cause})") from None
        follow_up = transcript.format.follow(transcript.document, after.document)
        transcript = after.reread(follow_up.sources) if follow_up.sources else after
        sources.update({source.path: source for source in (edited, *follow_up.sources)})
        count += len(fixes)
        notes += follow_up.notes
    rules = ", ".join(sorted({finding.rule for finding in fixable}))
    raise WriteError(f"{path}: not fixed: the fixes of {rules} never settle; they may undo each other")


def _compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Those that touch no earlier one. The rest wait for the next pass."""
    chosen: list[Fix] = []
    taken: set[int] = set()
    for each in fixes:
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
