"""Writes calls in the formats that `convert` does not write, for timing their readers."""

import json
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from conventions.settings.workspace import Workspace


class _Said(NamedTuple):
    id: str
    start: float
    end: float
    text: str

    def words(self) -> Iterator[tuple[str, float, float]]:
        words = self.text.split()
        edges = [
            round(self.start + (self.end - self.start) * n / len(words), 3) for n in range(len(words) + 1)
        ]
        return ((word, *times) for word, times in zip(words, pairwise(edges), strict=True))


def _nlp(side: list[_Said]) -> str:
    lines = ["token|speaker|ts|endTs|punctuation|case|tags\n"]
    for number, each in enumerate(side):
        # With no punctuation, only a new speaker ends an utterance.
        lines += [f"{word}|{number % 2}|{start}|{end}||LC|[]\n" for word, start, end in each.words()]
    return "".join(lines)


def _chat(side: list[_Said]) -> str:
    lines = (f"*ANN:\t{text} \x15{start * 1000:.0f}_{end * 1000:.0f}\x15\n" for _, start, end, text in side)
    return f"@Begin\n{''.join(lines)}@End\n"


def _trs(side: list[_Said]) -> str:
    texts = "".join(f'<Sync time="{each.start}"/>\n{escape(each.text)}\n' for each in side)
    return f'<Trans>\n<Turn speaker="a" startTime="0" endTime="{side[-1].end}">\n{texts}</Turn>\n</Trans>\n'


def _coraal(side: list[_Said]) -> str:
    lines = (f"{n}\tAnn\t{start}\t{text}\t{end}\n" for n, (_, start, end, text) in enumerate(side, 1))
    return "Line\tSpkr\tStTime\tContent\tEnTime\n" + "".join(lines)


def _whisper(side: list[_Said], has_words: bool = False) -> str:
    segments = []
    for number, each in enumerate(side):
        segment = {"id": number, "start": each.start, "end": each.end, "text": f" {each.text}"}
        words = [{"word": f" {word}", "start": start, "end": end} for word, start, end in each.words()]
        segments.append(segment | ({"words": words} if has_words else {}))
    return json.dumps({"text": "".join(f" {each.text}" for each in side), "segments": segments})


def _amazon(side: list[_Said]) -> str:
    items = [
        {"start_time": str(start), "end_time": str(end), "alternatives": [{"content": word}]}
        | {"type": "pronunciation", "speaker_label": f"spk_{number % 2}"}
        for number, each in enumerate(side)
        for word, start, end in each.words()
    ]
    whole = " ".join(each.text for each in side)
    return json.dumps({"results": {"transcripts": [{"transcript": whole}], "items": items}})


_WRITERS: dict[str, tuple[str, Callable[[list[_Said]], str]]] = {
    "nlp": (".nlp", _nlp),
    "chat": (".cha", _chat),
    "trs": (".trs", _trs),
    "table, CORAAL's": (".txt", _coraal),
    "Whisper's JSON": (".json", _whisper),
    "Whisper's JSON, with word times": (".json", lambda side: _whisper(side, has_words=True)),
    "Amazon's JSON": (".json", _amazon),
}


def _side(path: Path) -> list[_Said]:
    document = Workspace({}).open(path).document
    return [_Said(each.id, (each.start or 0) / 1e6, (each.end or 0) / 1e6, each.text) for each in document]


def write_read_only_formats(isip: Path, scratch: Path) -> dict[str, list[object]]:
    """The sides in the folder `isip` in each such format, with the arguments that read them."""
    sides = {path.name.partition("-")[0]: _side(path) for path in isip.iterdir()}
    inputs: dict[str, list[object]] = {}
    for number, (format, (suffix, write)) in enumerate(_WRITERS.items()):
        (folder := scratch / f"read-only-{number}").mkdir()
        for name, side in sides.items():
            (folder / f"{name}{suffix}").write_text(write(side), "utf-8")
        inputs[format] = [folder]
    return inputs


def write_clips(sides: list[Path], folder: Path) -> Path:
    """A `.lab` file for each utterance of these sides that is not silence."""
    for path in sides:
        (speaker := folder / path.name.partition("-")[0]).mkdir(parents=True)
        for each in _side(path):
            if each.text != "[silence]":
                (speaker / f"{each.id}.lab").write_text(each.text + "\n", "utf-8")
    return folder
