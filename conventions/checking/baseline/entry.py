"""An entry is plain data, and holds nothing that a moved line or a moved checkout would change."""

import unicodedata
from pathlib import PurePath
from typing import Required, TypedDict

from conventions.model.findings import Finding


class Entry(TypedDict, total=False):
    """One accepted finding. What does not apply is left out."""

    path: Required[str]
    """Of the transcript, from the baseline's folder, even if the finding is in its companion file."""
    rule: Required[str]
    recording: str
    """Left out where the file or the speaker is named for it."""
    utterance: str
    speaker: str
    tier: str
    start: float
    end: float
    before: str
    """The utterance's words before `text`."""
    text: Required[str]
    after: str
    message: Required[str]
    reason: str


def entry_of(finding: Finding, path: str) -> Entry:
    """The entry that accepts a finding, in the transcript that the baseline calls `path`."""
    first, last = (0, 0) if is_known_by_words_after(finding) else finding.context_span
    implied = PurePath(path).stem, (finding.speaker or "")[:-1]
    entry = {
        "path": path,
        "rule": finding.rule,
        "recording": None if finding.recording in implied else finding.recording,
        "utterance": finding.utterance,
        "speaker": finding.speaker,
        "tier": finding.tier,
        "start": finding.start,
        "end": finding.end,
        "before": _plain(finding.context[:first]) or None,
        "text": _plain(finding.text),
        "after": _plain(finding.context[last:]) or None,
        "message": finding.message,
        "reason": "",
    }
    return {key: value for key, value in entry.items() if value is not None}  # type: ignore[return-value]


def is_known_by_words_after(finding: Finding) -> bool:
    """Whether it is on the label of a turn that has no id or time, so that only its words tell which turn."""
    if finding.utterance or finding.start is not None or finding.context_span != (0, len(finding.context)):
        return False
    return finding.text != finding.context and finding.after.split()[:1] == finding.context.split()[:1]


def describe(entry: Entry) -> str:
    """The entry, for a person to find in the file."""
    place = entry.get("utterance") or (f"{entry['start']:.2f} s" if "start" in entry else "")
    return f"{entry['path']}: {entry['rule']} `{entry['text'][:60]}`" + (f" at {place}" if place else "")


def _plain(text: str) -> str:
    """Without what checkouts and editors change: line ends, spacing and composition."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
