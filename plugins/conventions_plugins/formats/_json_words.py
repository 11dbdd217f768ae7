"""The JSON of speech services, which list the words one by one, and most of them again as a whole text."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise, repeat
from operator import add
from typing import Any, NamedTuple

from conventions.model.document import Document
from conventions.model.identity import Recording, Side
from conventions.model.source import Place, Source, Span
from conventions.model.tier import pick
from conventions.model.time import parse_times
from conventions_plugins.formats._fields import read_column
from conventions_plugins.formats._json import Record, items_in, string_anchors, value_spans
from conventions_plugins.formats._pieces import Piece, place_of_pieces
from conventions_plugins.formats._rows import Owner, Rows
from conventions_plugins.formats._time_units import impossible_pace
from conventions_plugins.formats._word_times import (
    SENTENCE_ENDS,
    TierWithWords,
    add_word_times,
    filled_times,
    letters,
    sentence_bounds,
)


class _Service(NamedTuple):
    """Paths are keys and indexes with dots between them. `*` is each item of an array."""

    word_lists: tuple[str, ...]
    """The first is read that has the letters of the whole text."""
    whole_text: str = ""
    signs: tuple[str, ...] = ()
    """Keys at the top, where the paths alone do not tell the service."""
    unit: int = 1
    """How many of its units of time make a second."""


_SERVICES = {
    "Amazon Transcribe": _Service(("results.items.*.alternatives.0",), "results.transcripts.*"),
    "AssemblyAI": _Service(("words.*",), ".", signs=("audio_url", "status", "words"), unit=1000),
    "Deepgram": _Service(("results.channels.*.alternatives.0.words.*",), "results.channels.*.alternatives.0"),
    # Where speakers are told apart, a last result lists all the words again, with their speakers.
    "Google": _Service(
        ("results.-1.alternatives.0.words.*", "results.*.alternatives.0.words.*"), "results.*.alternatives.0"
    ),
    "Rev AI": _Service(("monologues.*.elements.*",)),
    "Speechmatics": _Service(("results.*.alternatives.0",)),
}
_ANY_SERVICE = _Service(("words.*", "result.*"), ".")
_WORD_KEYS = ("punctuated_word", "word", "text", "content", "value")
_TEXT_KEYS = ("transcript", "text")
_SPEAKER_KEYS = ("speaker", "speaker_id", "speaker_label", "speakerLabel", "speakerTag", "speaker_tag")
_CHANNEL_KEYS = ("channel_label", "channelTag", "channel_tag", "channel")
_START_KEYS = ("start", "start_time", "startTime", "startOffset", "ts")
_END_KEYS = ("end", "end_time", "endTime", "endOffset", "end_ts")

_Path = tuple[str | int, ...]
_Found = tuple[Any, _Path, Record]
"""A value, the way to it, and the keys of the objects round it."""


class _Columns(NamedTuple):
    """Words or whole texts, as columns."""

    texts: Sequence[str] = ()
    paths: Sequence[_Path] = ()
    facts: Sequence[Record] = ()
    """For each, its object's keys over those of the objects round that."""

    def first_of(self, keys: Sequence[str], rows: Sequence[int]) -> list[Any]:
        """For each of these rows, the value of the first key that has one. Else an empty string."""
        facts, values = pick(self.facts, rows), [""] * len(rows)
        for key in filter(set[str]().union(*set(map(tuple, facts))).__contains__, reversed(keys)):
            found = map(dict.get, facts, repeat(key))
            values = [old if new is None else new for new, old in zip(found, values, strict=True)]
        return values


class WordList:
    """A service's words, and its whole texts. Either may be missing."""

    def __init__(self, source: Source, document: Record, span: Span, service: _Service) -> None:
        self._source, self._span, self._unit = source, span, service.unit
        self._inside = cache(self._spans_inside)
        self._texts = _strings(document, service.whole_text, _TEXT_KEYS) if service.whole_text else _Columns()
        lists = [_strings(document, path, _WORD_KEYS) for path in service.word_lists]
        lists, whole = [each for each in lists if each.texts], letters(self._texts.texts)
        self._words = next((each for each in lists if whole in ("", letters(each.texts))), _Columns())
        self.lists_words = bool(lists)

    def __bool__(self) -> bool:
        return bool(self._words.texts or self._texts.texts)

    def document(self) -> Document:
        """Raises a `ReadError` for a time that is none."""
        if any(map(str.strip, self._words.texts)):
            return self._by_words()
        texts = self._texts
        rows = Rows(self._source, texts.texts, lambda row: self._piece(texts, row)[1])
        document = rows.document(_labels(texts, range(len(texts.texts))), self._owner)
        if self.lists_words:
            cause = "the whole text is read, with no times, since the list of words differs from it"
            document.notes = [f"{self._source.path}: {cause}"]
        return document

    def _by_words(self) -> Document:
        heads, marks_of = _with_their_marks(listed := self._words)
        stripped, owners = list(map(str.strip, listed.texts)), _labels(listed, heads)
        for head, its_marks in marks_of.items():
            stripped[head] += "".join(pick(stripped, its_marks))
        texts = pick(stripped, heads)

        def place(first: int, last: int) -> Place:
            rows = (row for head in heads[first:last] for row in (head, *marks_of.get(head, ())))
            pieces = [self._piece(listed, row) for row in rows]
            record = pieces[0][1].record[0], pieces[-1][1].record[1]
            return place_of_pieces(" ".join(texts[first:last]), pieces, record)

        words = Rows(self._source, texts, lambda row: place(row, row + 1))
        if any(times := self._times(heads)):
            filled = filled_times(texts, times, (0, max(each[1] for each in times if each)))
            words = words._replace(starts=[each.start for each in filled], ends=[each.end for each in filled])
        if pace := impossible_pace(words):
            cause = f"if the times are seconds, a word takes {pace:,.0f} s; save them as seconds"
            raise self._source.error(cause, words.place(0).record[0])
        marks = [text[len(text.rstrip(SENTENCE_ENDS)) :] for text in texts]
        bounds = sentence_bounds(marks, owners, words.starts, words.ends)
        spans = list(pairwise(bounds))
        rows = Rows(self._source, [" ".join(texts[a:b]) for a, b in spans], lambda row: place(*spans[row]))
        if words.starts:
            rows = rows._replace(
                starts=[words.starts[a] for a, _ in spans], ends=[words.ends[b - 1] for _, b in spans]
            )
        document = rows.document((owners[a] for a, _ in spans), self._owner, kind=TierWithWords)
        if words.starts:
            add_word_times(document, lambda: (words, bounds))
        return document

    def _owner(self, labels: tuple[str, str]) -> Owner:
        speaker, channel = labels
        return Owner(speaker, Side(Recording.of_file(self._source), channel))

    def _times(self, rows: Sequence[int]) -> list[tuple[int, int] | None]:
        starts, ends = (self._words.first_of(keys, rows) for keys in (_START_KEYS, _END_KEYS))
        timed = [at for at, pair in enumerate(zip(starts, ends, strict=True)) if "" not in pair]
        lines = (
            self._source.position(self._piece(self._words, rows[at])[1].record[0])[0] - 1 for at in timed
        )
        # Only a column with a fault takes its lines.
        columns = (
            read_column(self._source, pick(each, timed), lines, self._parse) for each in (starts, ends)
        )
        found = dict(zip(timed, zip(*columns, strict=True), strict=True))
        return list(map(found.get, range(len(rows))))

    def _parse(self, typed: Sequence[Any]) -> list[int]:
        """Google writes `1.5s`, or seconds and nanoseconds with no key for a zero."""
        if dict in map(type, typed):
            parts = [each if isinstance(each, dict) else {"seconds": each} for each in typed]
            seconds = parse_times([str(each.get("seconds", 0)).removesuffix("s") for each in parts])
            times = list(map(add, seconds, (int(str(each.get("nanos", 0))) // 1000 for each in parts)))
        else:
            times = parse_times(list(map(str.removesuffix, map(str, typed), repeat("s"))))
        return times if self._unit == 1 else [time // self._unit for time in times]

    def _piece(self, strings: _Columns, row: int) -> Piece:
        record = span = self._span
        for step in strings.paths[row]:
            record, span = span, self._inside(span)[step]
        return strings.texts[row], Place(record, span, anchors=string_anchors(self._source.text, span))

    def _spans_inside(self, span: Span) -> dict[Any, Span]:
        text = self._source.text
        if text.startswith("[", span[0]):
            return {index: place for index, (_, place) in enumerate(items_in(text, span[0]))}
        return value_spans(text, span)


def of_known_service(source: Source, document: Record, span: Span) -> WordList | None:
    """If the object has its words or its text where one of the services puts them."""
    fitting = (each for each in _SERVICES.values() if document.keys() >= set(each.signs))
    return next(filter(None, (WordList(source, document, span, each) for each in fitting)), None)


def beside_whole_text(source: Source, document: Record, span: Span) -> WordList | None:
    """If the object has a text, and a list of its words beside that."""
    found = WordList(source, document, span, _ANY_SERVICE)
    return found if found.lists_words and isinstance(document.get("text"), str) else None


def _strings(document: Record, path: str, keys: Sequence[str]) -> _Columns:
    """In each object at the path, the first of the keys that holds a string."""
    found: list[_Found] = [(document, (), {})]
    for step in filter(None, path.split(".")):
        found = _items(found, step) if step in ("*", "0", "-1") else _values(found, step)
    rows = []
    for record, steps, facts in found:
        for key in keys if type(record) is dict else ():
            if key in record and type(text := record[key]) is str:
                rows.append((text, (*steps, key), facts | record if steps else facts))
                break
    return _Columns(*zip(*rows, strict=True))


def _values(found: list[_Found], key: str) -> list[_Found]:
    """What the objects among these have under a key. The keys at the top say nothing of a word."""
    return [
        (value[key], (*path, key), facts | value if path else facts)
        for value, path, facts in found
        if type(value) is dict and key in value
    ]


def _items(found: list[_Found], which: str) -> list[_Found]:
    """All the items of the arrays among these for `*`, and else the first or the last."""
    return [
        (value[at], (*path, at), facts | {"channel": at} if path[-1] == "channels" and value[1:] else facts)
        for value, path, facts in found
        if type(value) is list and value
        for at in (range(len(value)) if which == "*" else (0 if which == "0" else len(value) - 1,))
    ]


def _labels(strings: _Columns, rows: Sequence[int]) -> list[tuple[str, str]]:
    """The speaker and the channel of each."""
    speakers, channels = (map(str, strings.first_of(keys, rows)) for keys in (_SPEAKER_KEYS, _CHANNEL_KEYS))
    return list(zip(speakers, map(str.removeprefix, channels, repeat("ch_")), strict=True))


def _with_their_marks(items: _Columns) -> tuple[list[int], dict[int, list[int]]]:
    """The rows that are words; and for a word, those of the punctuation that is listed after it."""
    words, marks = list[int](), dict[int, list[int]]()
    for row, (text, facts) in enumerate(zip(items.texts, items.facts, strict=True)):
        is_bare = not text.isalnum() and not any(map(str.isalnum, text))
        if is_bare and words and str(facts.get("type")).startswith("punct"):
            marks.setdefault(words[-1], []).append(row)
        elif text.strip():
            words.append(row)
    return words, marks
