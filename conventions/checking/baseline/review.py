"""One transcript's findings, held against a baseline."""

from collections.abc import Collection, Sequence
from functools import cache

from conventions.checking.baseline.entry import Entry, entry_of, is_known_by_words_after
from conventions.checking.baseline.file import Baseline
from conventions.checking.baseline.matching import match
from conventions.model.document import Document
from conventions.model.findings import Finding, seconds
from conventions.settings.transcript import Transcript


def sort_out(
    findings: Sequence[Finding], baseline: Baseline, transcript: Transcript, rules_run: Collection[str]
) -> tuple[list[Finding], list[tuple[Finding, Entry]], list[Entry]]:
    """The new findings, the accepted ones with their entries, and the stale entries."""
    document = transcript.document
    entries = baseline.entries_of(document.path)
    matched = _matched(findings, entries, document)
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


def _matched(findings: Sequence[Finding], entries: Sequence[Entry], document: Document) -> dict[int, int]:
    @cache
    def places() -> set[tuple[object, ...]]:
        return {(each.id, seconds(each.start), seconds(each.end)) for each in document if each.tier.has_ids}

    def has_stayed(entry: Entry) -> bool:
        return tuple(map(entry.get, ("utterance", "start", "end"))) in places()

    found = [entry_of(finding, entries[0]["path"]) for finding in findings]
    matched = match(found, entries, has_stayed)

    # Older entries for a finding on a label hold no words, and accept it on any turn.
    labels = [n for n, each in enumerate(findings) if n not in matched and is_known_by_words_after(each)]
    if labels:
        used = set(matched.values())
        wordless = [n for n, entry in enumerate(entries) if n not in used and "after" not in entry]
        rest = match([found[n] | {"after": ""} for n in labels], [entries[n] for n in wordless], has_stayed)
        matched.update({labels[one]: wordless[other] for one, other in rest.items()})
    return matched
