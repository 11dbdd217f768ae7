"""Which of a file's findings keep their fixes."""

from collections.abc import Iterable, Sequence

from conventions.checking.rule import Rule
from conventions.model.findings import Finding
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace


def first_blocker(findings: Iterable[Finding], rules: Iterable[Rule]) -> Finding | None:
    """The first of the findings that forbids fixing their file."""
    blocking = {rule.name for rule in rules if rule.blocks_fixes}
    return next((finding for finding in findings if finding.rule in blocking), None)


def with_sound_fixes(
    findings: list[Finding], transcript: Transcript, rules: Sequence[Rule], workspace: Workspace
) -> list[Finding]:
    """The findings, without the fixes that `--fix` would refuse.

    To keep checking quick, only a fix that puts a new mark at the start of a text is read back here.
    That is where containers look for labels, comments and quotes. The fixer reads back every fix.
    """
    path = str(transcript.document.path)
    fixes = [finding.fix for finding in findings if finding.fix and finding.path == path]
    if not fixes:
        return findings
    if first_blocker(findings, rules):
        return [finding._replace(fix=None) for finding in findings]
    if not (risky := [fix for fix in fixes if fix.intent.opens_with_mark]):
        return findings

    from conventions.checking.readback import ReadBack, compatible

    tried = compatible(risky)
    refused = set(tried).difference(ReadBack(transcript, workspace).sift(tried).kept)
    return [finding._replace(fix=None) if finding.fix in refused else finding for finding in findings]
