"""`id words` lines."""

import re

from conventions.api import Document, Format, Holds, Place, Reading, Source
from conventions.extension.format import LineShape
from conventions_plugins.formats._fields import field_spans, read_fields
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._writing import ids_and_texts

_COMMENTS = (";;", "# ")
# An id has a digit or an underscore, and is not `3rd`, `1990s`, `3.5` or a turn's label.
_ID = r"(?!\d+(?:st|nd|rd|th|s|\.\d+)\s)(?=[^\s,|]*[\d_])\w(?:[\w./@#+=:-]*\w)?"
_MARKED = LineShape(rf"\s*({_ID})\s*(?:\||,(?!\d{{3}})|:(?!\S))\s*", "sw1001A-0001|hello there")
_SPACED = LineShape(rf"\s*{_ID}(?:\s|$)|\w+\t[^\t]*$", "sw1001A-0001 hello there")
# With one line to judge by, `1983`, `10:30` and `5-year` start a sentence.
_SPOKEN = re.compile(r"\d+|\d{1,4}[:/-]\d\d?|\d{1,4}-?[A-Za-z][A-Za-z-]*")


class Text(Format):
    name = "text"
    patterns = ("*.trans.txt",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr", "text")
    line_shapes = (_MARKED, _SPACED)
    yields_to = ("isip", "stm", "ctm", "turns", "kaldi", "table")
    holds = Holds.IDS

    def fits(self, source: Source) -> bool:
        if not super().fits(source):
            return False
        ids = [line.split(None, 1)[0] for line in source.lines if line.strip() and not line.startswith(";;")]
        if len(ids) == 1:
            return not (_SPOKEN.fullmatch(ids[0]) or re.search("[,:]$", ids[0]))
        return are_distinct(ids, after_tabs=LineShape(r"\S+\t").fits(source))

    def read(self, source: Source, reading: Reading) -> Document:
        return (_marked_rows(source) if _MARKED.fits(source) else rows_of(source)).by_speaker_in_ids()

    def write(self, document: Document) -> str:
        return "".join(
            [f"{name} {text}\n" if text else f"{name}\n" for name, text in ids_and_texts(document)]
        )


def are_distinct(ids: list[str], after_tabs: bool) -> bool:
    """Whether these are ids, not speakers. A few that repeat are a slip to report."""
    return len(set(ids)) >= (0.9 if after_tabs else 0.5) * len(ids)


def _marked_rows(source: Source) -> Rows:
    """Lines such as `id|words`, `id,words` and `id: words`."""
    pattern, found = re.compile(rf"{_MARKED.pattern}([^|]*)"), []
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
