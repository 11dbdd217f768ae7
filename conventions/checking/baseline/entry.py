"""An entry is plain data, and holds nothing that a moved line or a moved checkout would change."""

import unicodedata
from pathlib import PurePath
from typing import Required, TypedDict

from conventions.model.findings import Finding

Side = tuple[str | None, str | None, str | None]
"""A recording, a speaker and a tier."""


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
    facts: list[str]
    message: Required[str]
    """For people to read. Only an entry of the first release, which has no `facts`, is known by it."""
    reason: str


def entry_of(finding: Finding, path: str) -> Entry:
    """The entry that accepts a finding, in the transcript that the baseline calls `path`."""
    first, last = (0, 0) if is_known_by_words_after(finding) else finding.context_span
    recording, speaker, tier = side_of(path, finding.recording, finding.speaker, finding.tier)
    entry = {
        "path": path,
        "rule": finding.rule,
        "recording": recording,
        "utterance": finding.utterance,
        "speaker": speaker,
        "tier": tier,
        "start": finding.start,
        "end": finding.end,
        "before": _plain(finding.context[:first]) or None,
        "text": _plain(finding.text),
        "after": _plain(finding.context[last:]) or None,
        "facts": list(map(_plain, finding.facts)) or None,
        "message": finding.message,
        "reason": "",
    }
    return {key: value for key, value in entry.items() if value is not None}  # type: ignore[return-value]


def side_of(path: str, recording: str | None, speaker: str | None, tier: str | None) -> Side:
    """How an entry for the transcript at `path` names these."""
    is_implied = recording in ("", PurePath(path).stem, (speaker or "")[:-1])
    return None if is_implied else recording, speaker or None, tier or None


def side_in(entry: Entry) -> Side:
    return entry.get("recording"), entry.get("speaker"), entry.get("tier")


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
