"""NIST's time-marked words: `recording channel start duration word confidence`."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from operator import add
from typing import Literal

from conventions.api import (
    Document,
    Edit,
    Format,
    Place,
    ReadError,
    Reading,
    Recording,
    Source,
    Span,
    Tier,
    Utterance,
    WordTier,
    format_time,
)
from conventions_plugins.formats._bulk import even_columns, line_blocks, shared
from conventions_plugins.formats._fields import (
    content_of,
    field_columns,
    field_spans,
    line_span,
    time_column,
)
from conventions_plugins.formats._rows import Rows, owner_on
from conventions_plugins.formats._word_times import share_time, timed_words
from conventions_plugins.formats._writing import SILENCE, full_side, sorted_for_sclite

_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}
_ALTERNATION = re.compile("<[Aa][Ll][Tt]")
_RECORD = re.compile(r"\S+ \S+ \* \* <ALT_BEGIN>.*\n(?:.*\n)*?.* <ALT_END>.*\n|.*\n")


class Ctm(Format):
    name = "ctm"
    patterns = ("*.ctm", "ctm")
    line_shape = r"\s*(?:\S+\s+){2}(?:\d+\.\d+\s+\d+\.\d+|\*\s+\*)\s+\S+(?:\s+\S+){0,3}\s*$"
    example = "sw1001 A 0.50 0.25 hello"
    convention = "nist"
    convention_is_certain = False
    suffix = ".ctm"
    holds = ("times", "speakers", "word times", "rows of words", "confidence", "scoring notation")

    def read(self, source: Source, reading: Reading) -> Document:
        # As lists, millions of numbers would take five times the memory.
        numbers, starts, ends = array("I"), array("q"), array("q")
        recordings, channels, words, rests = texts = list[str](), list[str](), list[str](), list[str]()
        alternations, known = _Alternations(source), dict[str, str]()
        for lines, columns in self._blocks(source, alternations):
            times = time_column(source, columns[2], lines)
            starts.fromlist(times)
            durations = time_column(source, columns[3], lines, repetitive=True)
            ends.fromlist(list(map(add, times, durations)))
            if len(columns) > 5:
                rests += [""] * (len(numbers) - len(rests))
            for column, cells in zip(texts, [*columns[:2], *columns[4:]], strict=False):
                column += shared(cells, known)
            numbers.extend(lines)
        if rests:
            rests += [""] * (len(numbers) - len(rests))
            _check_confidences(source, rests, numbers)

        def place(row: int) -> Place:
            if folded := alternations.lines.get(numbers[row]):
                return _block_place(source, folded, words[row])
            _, _, start, duration, word, _ = field_spans(source, numbers[row], 5)
            return Place(line_span(source, numbers[row]), word, None, start, duration)

        rows = Rows(source, words, place, None, starts, ends, {"confidence": rests} if rests else {})
        keys = zip(recordings, channels, strict=True)
        return rows.document(keys, lambda key: owner_on(Recording(key[0]), key[1]), self.convention, WordTier)

    def _blocks(
        self, source: Source, alternations: "_Alternations"
    ) -> Iterator[tuple[Sequence[int], Sequence[Sequence[str]]]]:
        """The line numbers and columns of some rows at a time. A sixth column holds all after the word."""
        expected = f"a recording, channel, start, duration and word, as in `{self.example}`"
        for span, block in line_blocks(source):
            folding = alternations.open or _ALTERNATION.search(block)
            if not folding and (columns := even_columns(block, len(span))) and len(columns) in (5, 6):
                yield span, columns
                continue
            numbers, lines = content_of(block, span)
            fields = [line.split(None, 5) for line in lines]
            if folding:
                numbers, fields = alternations.fold(numbers, fields)
            count = max(5, max(map(len, fields), default=0))
            yield numbers, field_columns(source, numbers, fields, 5, count, expected)
        if alternations.open:
            raise ReadError(source.path, "this `<ALT_BEGIN>` has no `<ALT_END>`", min(alternations.open) + 1)

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        old, place, tier = utterance.text, utterance.place, utterance.tier
        words = (old[: characters[0]] + text + old[characters[1] :]).split()
        if len(words) == len(old.split()) and len(text.split()) <= 1:
            return super().replace_text(utterance, characters, text)
        if not (words and place.start and place.end):
            return []
        # A line holds one word, so several share its time on lines of their own.
        source, (first, last) = tier.source, place.record
        before, after = source.text[first : place.start[0]], source.text[place.text[1] : last]
        entries = _entries(tier.starts[utterance.index], tier.ends[utterance.index], words)
        lines = [before + entry + after for entry in entries]
        return [Edit(first, last, source.line_end.join(lines))]

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        return []

    def write(self, document: Document) -> str:
        lines = []
        for tier in document.tiers:
            _, recording, channel = full_side(tier)
            words = timed_words(tier, self.name)
            rests = words.extras.get("confidence") or [""] * len(words)
            for start, end, text, rest in zip(words.starts, words.ends, words.texts, rests, strict=True):
                if text == SILENCE:
                    continue
                ending = f" {rest}".rstrip() + "\n"
                lines += [
                    f"{recording} {channel} {each}{ending}" for each in _entries(start, end, text.split())
                ]
        return "".join(lines)

    def drops(self, tier: Tier) -> Iterator[str]:
        if tier.speaker != tier.side.name:
            yield "speakers"
        if not isinstance(tier, WordTier):
            yield "the utterances' boundaries"

    def join(self, written: Iterable[str]) -> Iterator[str]:
        records = [record for text in written for record in _RECORD.findall(text)]
        yield "".join(sorted_for_sclite(records, 2))


def _times(start: int, end: int) -> str:
    return f"{format_time(start, 2)} {format_time(end - start, 2)}"


def _entries(start: int, end: int, words: list[str]) -> list[str]:
    """Each choice of an alternation takes all the time, and its words share it."""
    if "{" not in words or "}" not in words:
        return [f"{_times(first, last)} {word}" for first, last, word in share_time(start, end, words)]
    entries = []
    parts = re.findall(r"\{ .*? \}(?= |$)|\S+", " ".join(words))
    for first, last, part in share_time(start, end, parts):
        if " " not in part:
            entries.append(f"{_times(first, last)} {part}")
            continue
        for index, choice in enumerate(part[2:-2].split(" / ")):
            entries += [f"* * {'<ALT>' if index else '<ALT_BEGIN>'}", *_entries(first, last, choice.split())]
        entries.append("* * <ALT_END>")
    return entries


def _check_confidences(source: Source, rests: Sequence[str], numbers: Sequence[int]) -> None:
    """A second word on a line would otherwise be lost."""
    for rest in dict.fromkeys(rests):
        if rest and not re.match(r"(?:[-+]?[\d.]+(?:e[-+]?\d+)?|<?NA>?|NAN|-)(?:\s|$)", rest, re.IGNORECASE):
            cause = f"`{rest.split()[0][:40]}` is not a confidence; a CTM line holds one word"
            raise ReadError(source.path, cause, numbers[rests.index(rest)] + 1)


class _Alternations:
    """Makes one row of the lines from each `<ALT_BEGIN>` to its `<ALT_END>`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.lines: dict[int, list[int]] = {}
        """The lines of each alternation, under its first."""
        self.open: dict[int, list[str]] = {}
        """The fields on each line of an alternation that has not ended yet."""

    def fold(self, numbers: Sequence[int], fields: list[list[str]]) -> tuple[list[int], list[list[str]]]:
        kept: dict[int, list[str]] = {}
        for number, row in zip(numbers, fields, strict=True):
            sign = _MARKS.get(row[4].upper()) if len(row) > 4 else None
            if len(row) < 5 or not (self.open or sign):
                kept[number] = row
                continue
            if sign and (sign == "{") == bool(self.open):
                cause = "is inside another alternation" if self.open else "has no `<ALT_BEGIN>` before it"
                raise ReadError(self._source.path, f"`{row[4]}` {cause}", number + 1)
            self.open[number] = row
            if sign == "}":
                first = min(self.open)
                self.lines[first], kept[first] = list(self.open), _folded(self._source, self.open)
                self.open = {}
        return list(kept), list(kept.values())


def _folded(source: Source, block: dict[int, list[str]]) -> list[str]:
    """Timed as its word with the latest midpoint, which is where sclite puts the block."""
    timed = {n: row for n, row in block.items() if row[4].upper() not in _MARKS and row[2] != "*"}
    if not timed:
        raise ReadError(source.path, "this alternation has no word with a time", min(block) + 1)
    rows = list(timed.values())
    starts, durations = (time_column(source, [row[n] for row in rows], list(timed)) for n in (2, 3))
    latest = max(range(len(rows)), key=lambda index: 2 * starts[index] + durations[index])
    return [*rows[latest][:4], " ".join(_MARKS.get(row[4].upper(), row[4]) for row in block.values())]


def _block_place(source: Source, numbers: list[int], text: str) -> Place:
    spans = [field_spans(source, number, 5)[4] for number in numbers]
    anchors = tuple(
        (word.start(), span[0]) for word, span in zip(re.finditer(r"\S+", text), spans, strict=True)
    )
    record = line_span(source, numbers[0])[0], line_span(source, numbers[-1])[1]
    return Place(record, (spans[0][0], spans[-1][1]), anchors=(*anchors, (len(text), spans[-1][1])))
