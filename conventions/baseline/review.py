"""One transcript's findings, held against a baseline."""

from collections.abc import Collection, Sequence

from conventions.baseline.entry import Entry
from conventions.baseline.file import Baseline
from conventions.baseline.matching import match
from conventions.model.findings import Finding
from conventions.settings.transcript import Transcript


def sort_out(
    findings: Sequence[Finding], baseline: Baseline, transcript: Transcript, rules_run: Collection[str]
) -> tuple[list[Finding], list[tuple[Finding, Entry]], list[Entry]]:
    """The new findings, the accepted ones with their entries, and the stale entries."""
    document = transcript.document
    entries = baseline.entries_of(document.path)
    matched = match([baseline.entry(finding, document.path) for finding in findings], entries)
    used = set(matched.values())
    stale = [entry for index, entry in enumerate(entries) if index not in used and entry["rule"] in rules_run]
    if transcript.reading.tiers:
        tiers_read = {tier.name for tier in document.tiers}
        stale = [entry for entry in stale if entry.get("tier", "") in tiers_read]
    return (
        [finding for index, finding in enumerate(findings) if index not in matched],
        [(findings[index], entries[matched[index]]) for index in sorted(matched)],
        stale,
    )
