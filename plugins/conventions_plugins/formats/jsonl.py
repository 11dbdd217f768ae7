"""JSON Lines manifests: NeMo's, lhotse's supervisions, and any whose lines have a `text`."""

import json
import re
from pathlib import Path
from typing import Any, Literal

from conventions.api import (
    SECOND,
    Document,
    Edit,
    Format,
    Media,
    Place,
    ReadError,
    Reading,
    Side,
    Source,
    Span,
    Utterance,
)
from conventions_plugins.formats._fields import line_span, time_column
from conventions_plugins.formats._json import records_of, string_anchors, value_spans
from conventions_plugins.formats._records import (
    NAME_ROLES,
    commanded,
    document_of,
    linked,
    roles_for,
    time_roles,
    timed,
)
from conventions_plugins.formats._rows import Rows, owner_named
from conventions_plugins.formats._writing import audio_of, one_line

_MOST_KEYS = 1_000
_CHANNELS = {"A": 0, "B": 1, "1": 0, "2": 1}


class _Manifest(Document):
    """Written back with only its texts changed."""


class Jsonl(Format):
    name = "jsonl"
    patterns = ("*.jsonl", "*.ndjson", "*.json")
    line_shape = r'\s*\{\s*"'
    example = '{"audio_filepath": "a.wav", "duration": 1.5, "text": "hello there"}'
    suffix = ".jsonl"
    holds = ("ids", "times", "speakers", "audio links", "other columns")
    has_lookalikes = True

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        names = [reading.columns["text"]] if "text" in reading.columns else roles_for(reading)["text"]
        keys = "|".join(map(re.escape, names))
        # lhotse's cuts repeat the supervisions that stand beside them, and a baseline quotes findings.
        repeats = re.search(r'"(?:supervisions|accepted)"\s*:\s*\[', head.text)
        # A document over many lines may be a program's settings.
        is_other = head.text.lstrip()[:2] in ("{\n", "{\r") and not re.search('"(?:start|speaker)', head.text)
        return not (repeats or is_other) and bool(re.search(rf'(?i)"(?:{keys})"\s*:\s*"', head.text))

    def read(self, source: Source, reading: Reading) -> Document:
        numbers, records = records_of(source)
        present = dict.fromkeys(key for shape in dict.fromkeys(map(tuple, records)) for key in shape)
        if len(present) > _MOST_KEYS:
            raise ReadError(
                source.path, f"the lines have over {_MOST_KEYS:,} different keys, which is the limit"
            )
        keys = _keys(source, list(present), reading) if records else {"text": "text"}

        def column(role: str, missing: object = None) -> list[Any]:
            key = keys[role]
            return [record.get(key, missing) for record in records]

        def refuse(role: str, row: int, kind: str) -> ReadError:
            return ReadError(source.path, f'expected "{keys[role]}" with {kind}', numbers[row] + 1)

        def times_in(role: str) -> list[int]:
            # NeMo leaves out an offset of 0.
            values = column(role, 0 if role == "offset" else None)
            if not {int, float, str}.issuperset(map(type, values)):
                row = next(n for n, value in enumerate(values) if type(value) not in (int, float, str))
                raise refuse(role, row, "a number of seconds")
            return time_column(source, list(map(str, values)), numbers)

        texts = column("text")
        if set(map(type, texts)) - {str}:
            raise refuse("text", next(n for n, text in enumerate(texts) if type(text) is not str), "a string")
        times = {role: times_in(role) for role in time_roles(keys)}
        names = {role: _names(column(role)) for role in NAME_ROLES if role in keys}
        ids = _names(column("id")) if "id" in keys else None
        if ids and not all(ids):
            raise refuse("id", ids.index(""), "the utterance's id, as on other lines")
        used = {keys[role] for role in ("text", "id", *times, *names) if role in keys and role != "session"}

        def place(row: int) -> Place:
            record = line_span(source, numbers[row])
            spans = value_spans(source.text, record)
            text, *edges = (spans.get(keys[role]) for role in ("text", *times))
            assert text is not None
            start, end = [None, None, *edges][-2:]
            return Place(
                record, text, spans.get(keys.get("id", "\0")), start, end, string_anchors(source.text, text)
            )

        extras = {key: [record.get(key) for record in records] for key in present if key not in used}
        document = document_of(timed(Rows(source, texts, place, ids, extras=extras), times, keys), names)
        if keys.get("recording") == "recording_id" and "audio" not in keys:
            _link_recordings(document, reading)
        return _Manifest(source, document.tiers, order=document.order)

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        return super().replace_text(utterance, characters, _encode(text)[1:-1])

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        return []

    def write(self, document: Document) -> str:
        if not isinstance(document, _Manifest):
            return "".join([f"{_encode(_record(each))}\n" for each in document])
        text, lines = document.source.text, []
        for each in document:
            (start, end), (first, last), *_ = each.place
            lines.append(f"{text[start:first]}{_encode(each.text)[1:-1]}{text[last:end]}\n")
        return "".join(lines)


_encode = json.JSONEncoder(ensure_ascii=False).encode


def _keys(source: Source, present: list[str], reading: Reading) -> dict[str, str]:
    """The key that the file has for each role."""
    unclaimed, keys = {key.lower(): key for key in reversed(present)}, {}
    roles = roles_for(reading)
    for role in sorted(roles, key=lambda role: role not in reading.columns):
        names = [reading.columns[role].lower()] if role in reading.columns else roles[role]
        if name := next(filter(unclaimed.__contains__, names), None):
            keys[role] = unclaimed.pop(name)
        elif role == "text" or role in reading.columns:
            advice = f"name the key with --column {role}=KEY"
            if "supervisions" in present:
                advice = "for lhotse, give the supervisions and not the cuts"
            raise ReadError(
                source.path, f'no line has a "{names[0]}" (the keys are {", ".join(present)[:200]}); {advice}'
            )
    return keys


def _names(values: list[Any]) -> list[str]:
    if set(map(type, values)) == {str}:
        return values
    return ["" if value is None or isinstance(value, list | dict) else str(value) for value in values]


def _link_recordings(document: Document, reading: Reading) -> None:
    """lhotse counts channels from 0, and lists the audio in a manifest of recordings beside this one."""
    path = document.path
    beside = path.with_name(path.name.replace("supervisions", "recordings"))
    listing = reading.load_if_present(beside) if beside != path else None
    sources = {
        str(each.get("id")): each.get("sources") for each in (records_of(listing)[1] if listing else ())
    }
    is_mono = all(tier.channel == "0" for tier in document.tiers)
    for tier in document.tiers:
        if not re.fullmatch("[0-9]{1,3}", tier.channel):
            continue
        tier.media = _source_of(sources.get(tier.recording), int(tier.channel))
        side = owner_named(tier.speaker).side
        channel = side.channel if side.channel and side.recording == tier.side.recording else tier.channel
        tier.side = Side(
            tier.side.recording, "" if is_mono and channel == "0" else channel, int(tier.channel)
        )


def _source_of(sources: object, channel: int) -> Media:
    for each in sources if isinstance(sources, list) else ():
        match each:
            case {"type": kind, "source": str(link), "channels": list(channels)} if channel in channels:
                media = commanded(f"{link} |") if kind == "command" else linked(Path(), link)
                return media._replace(channel=channels.index(channel))
    return Media(None, channel=channel)


def _record(utterance: Utterance) -> dict[str, object]:
    """NeMo's keys where the audio is known, and else lhotse's."""
    tier, start, end = utterance.tier, utterance.start, utterance.end
    audio, offset = audio_of(tier)
    record: dict[str, object] = {"id": utterance.id}
    if audio:
        record["audio_filepath"] = audio
    if start is not None and end is not None:
        if not audio:
            record["recording_id"] = tier.recording
        record |= {
            "offset" if audio else "start": (start + offset) / SECOND,
            "duration": (end - start) / SECOND,
        }
        if tier.channel or not audio:
            record["channel"] = tier.channel if audio else _CHANNELS.get(tier.channel.upper(), 0)
    record["text"] = one_line(utterance.text)
    if tier.speaker:
        record["speaker"] = tier.speaker
    cells = ((name, column[utterance.index]) for name, column in tier.extras.items())
    others = {name: cell for name, cell in cells if name not in record and cell not in ("", None)}
    if "recording_id" not in record:
        return record | others
    # lhotse refuses keys that it does not know, but for those under `custom`.
    record |= {name: others.pop(name) for name in ("gender", "language") if name in others}
    return record | ({"custom": others} if others else {})
