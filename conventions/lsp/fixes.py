"""The fixes to offer in an editor, each with what it does to companion files."""

from collections.abc import Sequence
from typing import NamedTuple

from conventions.checking.fixer import apply, fix
from conventions.lsp.analysis import Analysis
from conventions.model.findings import Finding
from conventions.model.source import Source
from conventions.support.errors import ConventionsError
from conventions.support.terminal import counted


class Offer(NamedTuple):
    title: str
    sources: Sequence[Source]
    """As they would be: the transcript first, then its companions."""
    notes: Sequence[str]
    is_safe: bool = True


def quick_fix(analysis: Analysis, finding: Finding) -> Offer | None:
    if not finding.fix or not analysis.transcript or finding.path != str(analysis.path):
        return None
    action, edits = finding.fix.action, finding.fix.edits
    transcript, checker = analysis.transcript, analysis.checker
    # Under a convention that nobody chose, any fix may be wrong.
    is_safe = finding.fix.safety == "safe" and transcript.is_chosen
    title = action[0].upper() + action[1:] + ("" if is_safe else " (unsafe)")
    try:
        applied = None if checker.blocker(transcript) else apply(transcript, checker, [finding.fix])
    except ConventionsError:
        return None
    if not applied:
        return None
    if analysis.is_whole:
        return Offer(title, applied.sources, applied.notes, is_safe)
    # The transcript has blanks for the lines that were set aside, and the buffer must keep those lines.
    stale = [f"{source.path} is now stale: a line could not be read" for source in applied.sources[1:]]
    return Offer(title, [analysis.sources[analysis.path].edited(edits)], [*applied.notes, *stale], is_safe)


def fix_all(analysis: Analysis) -> Offer | None:
    """What `check --fix` would do."""
    transcript = analysis.transcript
    if not transcript or not analysis.is_whole or not transcript.is_chosen:
        return None
    if not any(finding.fix and finding.fix.safety == "safe" for finding in analysis.findings):
        return None
    try:
        fixed = fix(transcript, analysis.checker)
    except ConventionsError:
        return None
    title = f"Apply {counted(fixed.applied, 'safe fix', 'safe fixes')}"
    return Offer(title, fixed.sources, fixed.notes) if fixed.applied else None
