"""`id words` lines."""

import re
from collections.abc import Sequence
from functools import lru_cache

from conventions.api import Document, Format, Holds, Place, Reading, Source
from conventions.extension.format import LineShape
from conventions_plugins.formats._fields import field_spans, read_fields
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._writing import ids_and_texts

_COMMENTS = (";;", "# ")
# An id has a digit or an underscore, and is not `3rd`, `1990s`, `3.5` or a turn's label.
_ID = r"(?!\d+(?:st|nd|rd|th|s|\.\d+)\s)(?=[^\s,|]*[\d_])\w(?:[\w./@#+=:-]*\w)?"
_MARKED = LineShape(rf"\s*({_ID})\s*(?:\||,(?!\d{{3}})|:(?!\S))\s*", "sw1001A-0001|hello there")
_COLON = LineShape(r"\s*((?=[^\s:]*[\d_])(?!\d+:\d)\w[\w./@#+=-]*):\s*", "sw1001A-0001:hello there")
# After a colon, this is a word. `sw2001:A` and `ann1:utt2` are whole ids.
_GLUED = LineShape(rf"{_COLON.pattern}(?<=:)(?![AB]\s)[^\s\d_]++(?![^ ])")
_SPACED = LineShape(rf"\s*{_ID}(?:\s|$)|\w+\t[^\t]*$", "sw1001A-0001 hello there")
_NUMBERED = LineShape(r"\s*\d+[,:]? ")
_TIMED = LineShape(r"\d+\s+\d{4,}\s")
_TABBED = LineShape(r"\S+\t")
# With one line to judge by, `1983`, `10:30` and `5-year` start a sentence.
_SPOKEN = re.compile(r"\d+|\d{1,4}[:/-]\d\d?|\d{1,4}-?[A-Za-z][A-Za-z-]*")


class Text(Format):
    name = "text"
    patterns = ("*.trans.txt",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr", "text")
    line_shapes = (_COLON, _MARKED, _SPACED)
    yields_to = ("isip", "stm", "ctm", "turns", "kaldi", "table", "layout")
    holds = Holds.IDS

    def fits(self, source: Source) -> bool:
        if not super().fits(source) or _TIMED.fits(source):
            return False
        ids = _spaced_rows(source).ids or []
        if _has_glued_ids(source):
            return are_distinct([name.partition(":")[0] for name in ids], strictly=True)
        if len(ids) == 1:
            return not (_SPOKEN.fullmatch(ids[0]) or re.search("[,:]$", ids[0]))
        return are_distinct(ids, strictly=_TABBED.fits(source))

    def read(self, source: Source, reading: Reading) -> Document:
        if _has_glued_ids(source) and self.fits(source):
            return _marked_rows(source, _COLON).by_speaker_in_ids()
        rows = _marked_rows(source, _MARKED) if _MARKED.fits(source) else _spaced_rows(source)
        return rows.by_speaker_in_ids()

    def write(self, document: Document) -> str:
        return "".join(
            [f"{name} {text}\n" if text else f"{name}\n" for name, text in ids_and_texts(document)]
        )


def are_distinct(ids: Sequence[str], strictly: bool) -> bool:
    """Whether these are ids, not speakers. A few that repeat are a slip to report."""
    return len(set(ids)) >= (0.9 if strictly else 0.5) * len(ids)


def numbers_may_be_words(source: Source) -> bool:
    """Whether each line opens with a number, and nothing shows those to be ids."""
    if not _NUMBERED.fits(source):
        return False
    fields = [name.rstrip(",:") for name in _spaced_rows(source).ids or ()]
    # Speech is not padded with zeros, and seldom opens with more digits than a year has.
    if not all(re.fullmatch(r"0|[1-9]\d{0,3}", field) for field in fields):
        return False
    # Counting may skip a few utterances.
    numbers = set(map(int, fields))
    return not (min(numbers) <= 1 and max(numbers) - min(numbers) < 1.25 * len(numbers))


def _has_glued_ids(source: Source) -> bool:
    return _GLUED.share(source) >= 0.5


def _marked_rows(source: Source, shape: LineShape) -> Rows:
    """Lines such as `id|words`, `id,words` and `id: words`."""
    pattern, found = re.compile(rf"\ufeff*+{shape.pattern}([^|]*)"), []
    for number in read_fields(source, [None], 1, "", _COMMENTS)[0]:
        start, end = source.line_span(number)
        if not (line := pattern.fullmatch(source.text, start, end)):
            raise source.error("expected an id, one `|`, `,` or `:`, and the words", start)
        found.append(line)

    def place(row: int) -> Place:
        return Place(found[row].span(), found[row].span(2), found[row].span(1))

    return Rows(source, [line[2] for line in found], place, [line[1] for line in found])


def rows_of(source: Source) -> Rows:
    lines, (ids, texts) = read_fields(source, [None, None], 1, "an id", _COMMENTS)

    def place(row: int) -> Place:
        name, text = field_spans(source, lines[row], 1)
        return Place(source.line_span(lines[row]), text, name)

    return Rows(source, texts, place, ids)


# Telling the format and reading it ask about the same file.
_spaced_rows = lru_cache(maxsize=1)(rows_of)
