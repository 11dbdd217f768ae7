"""JSON manifests: NeMo's, lhotse's supervisions and cuts, and any whose objects have a `text`."""

import re
from collections.abc import Callable
from functools import partial
from itertools import compress, count
from operator import not_
from typing import Any

from conventions.api import Document, Format, Holds, Place, ReadError, Reading, Source, Utterance
from conventions.extension.format import LineShape
from conventions.io.headings import match_roles
from conventions.model.left_out import UTTERANCE
from conventions.model.source import Edit, Span
from conventions_plugins.formats._fields import read_column
from conventions_plugins.formats._json import encode, records_of, string_anchors, value_spans
from conventions_plugins.formats._jsonl_writer import JsonlWriter
from conventions_plugins.formats._lhotse import locator, supervisions_in
from conventions_plugins.formats._links import linked
from conventions_plugins.formats._records import NAME_ROLES, Records, roles_for

_MOST_KEYS = 1_000
_SUPERVISION_KEYS = {"id", "recording_id", "start", "duration"}


class Jsonl(Format):
    name = "jsonl"
    patterns = ("*.jsonl", "*.ndjson", "*.json")
    line_shapes = (
        LineShape(r'\s*\{\s*"', '{"audio_filepath": "a.wav", "duration": 1.5, "text": "hello there"}'),
    )
    moves_times = False
    holds = Holds.IDS | Holds.TIMES | Holds.SPEAKERS | Holds.AUDIO_LINKS | Holds.OTHER_COLUMNS
    writer = JsonlWriter

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        names = [reading.columns["text"]] if "text" in reading.columns else roles_for(reading)["text"]
        keys = "|".join(map(re.escape, names))
        # lhotse's cuts repeat any supervisions that stand beside them, and a baseline quotes findings.
        are_cuts = re.search(r'"supervisions"\s*:\s*\[', head.text)
        repeats = (are_cuts and any(head.path.parent.glob("*supervisions*"))) or re.search(
            r'"accepted"\s*:\s*\[', head.text
        )
        # A document over many lines may be a program's settings.
        is_other = head.text.lstrip()[:2] in ("{\n", "{\r") and not re.search('"(?:start|speaker)', head.text)
        return not (repeats or is_other) and bool(re.search(rf'(?i)"(?:{keys})"\s*:\s*"', head.text))

    def read(self, source: Source, reading: Reading) -> Document:
        found = records_of(source)
        first_keys = found[0][0].keys() if found else {"text"}
        cuts = [record for record, _ in found] if first_keys & {"supervisions", "tracks"} else []
        found = supervisions_in(source, found) if cuts else found
        present = list({key: None for keys in {tuple(each): None for each, _ in found} for key in keys})
        is_lhotses = bool(cuts) or first_keys >= _SUPERVISION_KEYS
        keys = _keys(source, present, reading, needs_text=bool(found) and not is_lhotses)
        kept = [each for each in found if each[0].get(keys["text"]) is not None] if is_lhotses else found
        columns: dict[str, list[Any]] = {
            key: [record.get(key) for record, _ in kept] for key in [keys["text"], *present]
        }

        def require(key: str, kind: str, is_wrong: Callable[[Any], bool]) -> None:
            for row in compress(count(), map(is_wrong, columns[key])):
                raise source.error(f'expected "{key}" with {kind}', kept[row][1][0])

        def times(key: str) -> Any:
            # NeMo takes a missing offset for 0.
            cells = [cell or 0 for cell in columns[key]] if key == keys.get("offset") else columns[key]
            if not {int, float, str}.issuperset(map(type, cells)):
                require(key, "a number of seconds", lambda cell: type(cell) not in (int, float, str))
            return read_column(source, cells, (source.position(start)[0] - 1 for _, (start, _) in kept))

        def place(row: int, *others: str | None) -> Place:
            spans = value_spans(source.text, record := kept[row][1])
            text, (name, start, end) = spans[keys["text"]], (spans.get(key or "\0") for key in others)
            return Place(record, text, name, start, end, string_anchors(source.text, text))

        require(keys["text"], "a string", lambda text: type(text) is not str)
        for role in keys.keys() & {"id", *NAME_ROLES}:
            columns[keys[role]] = _names(columns[keys[role]], are_numbers=role == "channel")
        if "id" in keys:
            require(keys["id"], "the utterance's id, as on other lines", not_)
        link = partial(linked, folder=source.path.parent, working_folder_first=True)
        records = Records(source, keys, columns, times, place, link)
        if keys.get("recording") == "recording_id" and "audio" not in keys:
            channels = set(columns.get(keys.get("channel", ""), ()))
            records = records._replace(locate=locator(source, reading, cuts, channels))
        document = records.document()
        document.left_out[UTTERANCE, f"in {source.path} with no text"] = len(found) - len(kept)
        document.as_typed = {} if cuts else {self.name: keys.get("audio")}
        return document

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        return super().replace_text(utterance, characters, encode(text)[1:-1])


def _keys(source: Source, present: list[str], reading: Reading, needs_text: bool) -> dict[str, str]:
    """The key that the file has for each role."""
    if len(present) > _MOST_KEYS:
        raise ReadError(source.path, f"the lines have over {_MOST_KEYS:,} different keys, which is the limit")
    roles = roles_for(reading)
    keys = {role: present[at] for role, at in match_roles(present, roles, reading.columns).items()}
    for role in [*(roles.keys() & reading.columns if present else ()), *["text"] * needs_text]:
        if role not in keys:
            cause = (
                f'no line has a "{reading.columns.get(role, role)}" (the keys are {", ".join(present)[:200]})'
            )
            raise ReadError(source.path, f"{cause}; name the key with --column {role}=KEY")
    return {"text": "text"} | keys


def _names(values: list[Any], are_numbers: bool) -> list[str]:
    """A list is no name, but lhotse may list channels."""
    if set(map(type, values)) == {str}:
        return values
    values = [",".join(map(str, each)) if are_numbers and type(each) is list else each for each in values]
    return ["" if value is None or isinstance(value, list | dict) else str(value) for value in values]
