"""Which of a file's findings keep their fixes."""

from collections.abc import Iterable

from conventions.extension.rule import Rule
from conventions.model.findings import Finding


def first_blocker(findings: Iterable[Finding], rules: Iterable[Rule]) -> Finding | None:
    """The first of the findings that forbids fixing their file."""
    blocking = {rule.name for rule in rules if rule.blocks_fixes}
    return next((finding for finding in findings if finding.rule in blocking), None)


def without_blocked_fixes(findings: list[Finding], rules: Iterable[Rule]) -> list[Finding]:
    """A file's findings, with no fixes if one of them forbids fixing it."""
    return [each._replace(fix=None) for each in findings] if first_blocker(findings, rules) else findings
