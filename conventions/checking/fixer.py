"""Applying fixes in memory, again and again until none is left."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from conventions.checking.checker import Checker, Review
from conventions.checking.readback import ReadBack, compatible, edits_of, shift
from conventions.model.findings import Finding, Fix, Intent
from conventions.model.source import Edit, Source
from conventions.settings.transcript import Transcript
from conventions.support.errors import WriteError
from conventions.support.grouping import grouped
from conventions.support.terminal import counted

# One fix can uncover another in the same token, but never this many times over.
_MOST_PASSES = 20


class Fixed(NamedTuple):
    transcript: Transcript
    remaining: Review
    applied: int
    sources: list[Source]
    """The edited files, not yet saved: the transcript first, then its companions."""
    notes: list[str]


class Applied(NamedTuple):
    transcript: Transcript
    fixes: list[Fix]
    """Those that were made."""
    sources: list[Source]
    notes: Sequence[str]
    """On companion files that could not be kept in step."""


def fix(transcript: Transcript, checker: Checker, unsafe: bool = False) -> Fixed:
    """Make the safe fixes, or all, in memory. Raises `WriteError` if they never settle.

    Accepted findings are left alone, and so is all of a file in which a rule blocks fixes.
    """
    path, review = transcript.document.path, checker.review(transcript)
    if found := checker.blocker(transcript):
        note = f"{path}: not fixed, because of the {found.rule} finding on line {found.line}"
        return Fixed(transcript, _without_fixes(review, review.new), 0, [], [note])
    sources: dict[Path, Source] = {}
    count, notes = 0, list[str]()
    # Kept by place too, since fixes around an accepted finding can part it from its entry.
    accepted: set[tuple[str, int]] = set()
    for _ in range(_MOST_PASSES):
        accepted.update(_place(finding, transcript) for finding, _ in review.accepted if finding.fix)
        fixable = [
            f
            for f in review.new
            if f.fix and f.path == str(path) and (unsafe or f.fix.safety == "safe")
            if _place(f, transcript) not in accepted
        ]
        fixes = [finding.fix for finding in fixable if finding.fix]
        joined = dict(_joined(transcript, fixes))
        applied = _apply_some(transcript, checker, [*joined, *fixes])
        if not applied:
            if fixable:
                left = counted(len(fixable), "fix is", "fixes are")
                notes.append(f"{fixable[0].where}: {left} not made: the file would be read differently")
            remaining = _without_fixes(review, fixable)
            return Fixed(transcript, remaining, count, list(sources.values()), list(dict.fromkeys(notes)))
        transcript, moved = applied.transcript, shift(edits_of(applied.fixes))
        accepted = {(rule, moved(offset)) for rule, offset in accepted}
        sources.update({source.path: source for source in applied.sources})
        count += sum(joined.get(each, 1) for each in applied.fixes) if joined else len(applied.fixes)
        notes += applied.notes
        review = checker.review(transcript)
    rules = ", ".join(sorted({finding.rule for finding in fixable}))
    raise WriteError(f"{path}: not fixed: the fixes of {rules} never settle; they may undo each other")


def _joined(transcript: Transcript, fixes: list[Fix]) -> Iterator[tuple[Fix, int]]:
    """One fix for those that each rewrite the same line, and how many it holds. Else each takes a pass."""
    to_text = [each for each in fixes if each.intent.field == "text" and each.edits]
    alike = grouped(to_text, lambda each: (each.intent.utterance, each.edits[0][:2]))
    if len(alike) == len(to_text):
        return
    utterances = {each.place.text[0]: each for each in transcript.document}
    for (offset, _), group in alike.items():
        changes = edits_of(compatible(each._replace(edits=(each.intent.change,)) for each in group))
        if len(changes) > 1 and (utterance := utterances.get(offset)) is not None:
            start, end = changes[0].start, changes[-1].end
            new = Source(transcript.document.path, utterance.text[:end]).edited(changes).text[start:]
            if edits := transcript.format.replace_text(utterance, (start, end), new):
                intent = Intent(offset, "text", Edit(start, end, new))
                yield group[0]._replace(replacement=new, edits=tuple(edits), intent=intent), len(changes)


def _apply_some(transcript: Transcript, checker: Checker, fixes: list[Fix]) -> Applied | None:
    """Make as many as can be made together. None if each would change how the file is read."""
    # Times move apart from the rest, so that no fix to a text can hide a change to them.
    for moves_times in (False, True):
        waiting = [each for each in fixes if (each.intent.field == "times") == moves_times]
        while batch := compatible(waiting):
            if applied := apply(transcript, checker, batch):
                return applied
            refused = set(batch)
            waiting = [each for each in waiting if each not in refused]
    return None


def apply(transcript: Transcript, checker: Checker, fixes: Sequence[Fix]) -> Applied | None:
    """Make those of some compatible fixes that read back as intended. None if there is no such fix."""
    kept, after = ReadBack(transcript, checker.workspace).sift(fixes)
    if not kept:
        return None
    companions, notes = transcript.format.fix_companions(transcript.document, after.document)
    sources = [after.document.source, *companions]
    return Applied(after.reread(companions) if companions else after, kept, sources, notes)


def _without_fixes(review: Review, findings: Sequence[Finding]) -> Review:
    refused = set(map(id, findings))
    return review._replace(new=[f._replace(fix=None) if id(f) in refused else f for f in review.new])


def _place(finding: Finding, transcript: Transcript) -> tuple[str, int]:
    source = transcript.document.source
    inside = finding.path == str(source.path)
    return finding.rule, source.line_starts[finding.line - 1] + finding.column - 1 if inside else -1
