"""Manifests with NeMo's keys where the audio is known, and else lhotse's."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from conventions.api import ContentError, Document, Utterance, Writer
from conventions.model.source import spliced
from conventions.model.time import SECOND
from conventions_plugins.formats._json import encode, value_spans
from conventions_plugins.formats._links import audio_header
from conventions_plugins.formats._writing import audio_of, one_line, require_lengths

_Labels = dict[tuple[str, int], str]
"""Of each recording's channel with a number."""


class JsonlWriter(Writer):
    def write(self, document: Document) -> tuple[str, _Labels]:
        if "jsonl" in document.as_typed:
            folder = (self.path if self.is_folder else self.path.parent) if self.path else Path()
            is_moved = os.path.abspath(folder) != os.path.abspath(document.path.parent)
            link_key = document.as_typed["jsonl"] if is_moved else None
            return "".join([_as_typed(each, link_key) for each in document]), {}
        labels: _Labels = {}
        numbers = dict.fromkeys(document.tiers, 0)
        for tier in sorted(document.tiers, key=lambda tier: tier.side.audio_channel is None):
            require_lengths(tier, "jsonl", -audio_of(tier)[1])
            if tier.channel and tier.timed and not audio_of(tier)[0]:
                # A channel whose place in the audio is unknown takes a number that no other has.
                free = (n for n in count() if labels.get((tier.recording, n), tier.channel) == tier.channel)
                numbers[tier] = next(free) if tier.side.audio_channel is None else tier.side.audio_channel
                labels[tier.recording, numbers[tier]] = tier.channel
        return "".join([f"{encode(_record(each, numbers[each.tier]))}\n" for each in document]), labels

    def join(self, parts: Iterable[tuple[str, _Labels]]) -> Iterator[str]:
        known: _Labels = {}
        for text, labels in parts:
            for (recording, number), label in labels.items():
                if (other := known.setdefault((recording, number), label)).lower() != label.lower():
                    cause = f"channels `{other}` and `{label}` of `{recording}` would both be number {number}"
                    raise ContentError(f"{cause}; put them in one file, or call them A and B")
            yield text


def _as_typed(utterance: Utterance, link_key: str | None) -> str:
    """Its own line with the new text. Under `link_key`, a relative link that would break becomes absolute."""
    source, place = utterance.tier.source.text, utterance.place
    values = {place.text: utterance.text}
    if link_key and os.path.exists(audio := audio_of(utterance.tier)[0]):
        values[value_spans(source, place.record)[link_key]] = audio
    first, last = place.record
    edits = [(start - first, end - first, encode(value)[1:-1]) for (start, end), value in values.items()]
    # An object in an array may take several lines.
    return re.sub(r"[\r\n]\s*", " ", spliced(source[first:last], sorted(edits))) + "\n"


def _record(utterance: Utterance, channel: int) -> dict[str, object]:
    tier, start, end = utterance.tier, utterance.start, utterance.end
    audio, offset = audio_of(tier)
    record: dict[str, object] = {"id": utterance.id}
    if audio:
        record["audio_filepath"] = audio
    if start is not None and end is not None:
        if not audio:
            record["recording_id"] = tier.recording
        record["offset" if audio else "start"] = (start + offset) / SECOND
        record["duration"] = (end - start) / SECOND
        if tier.channel or not audio:
            record["channel"] = tier.channel if audio else channel
    elif audio:
        if not (header := audio_header(audio)):
            raise ContentError(f"{utterance.where}: NeMo needs a duration, and {audio} cannot be read for it")
        record["duration"] = header.length / SECOND
    record["text"] = one_line(utterance.text)
    if tier.speaker:
        record["speaker"] = tier.speaker
    if not tier.extras:
        return record
    cells = ((name, column[utterance.index]) for name, column in tier.extras.items())
    others = {name: cell for name, cell in cells if name not in record and cell not in ("", None)}
    if "recording_id" not in record:
        return record | others
    # lhotse refuses keys that it does not know, but for those under `custom`.
    record |= {name: others.pop(name) for name in ("gender", "language") if name in others}
    return record | ({"custom": others} if others else {})
