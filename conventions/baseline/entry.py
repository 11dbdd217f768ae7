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
    first, last = finding.context_span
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


def describe(entry: Entry) -> str:
    """The entry, for a person to find in the file."""
    place = entry.get("utterance") or (f"{entry['start']:.2f} s" if "start" in entry else "")
    return f"{entry['path']}: {entry['rule']} `{entry['text'][:60]}`" + (f" at {place}" if place else "")


def _plain(text: str) -> str:
    """Without what checkouts and editors change: line ends, spacing and composition."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
