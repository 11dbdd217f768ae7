"""`id words` lines."""

import re

from conventions.api import Document, Format, Place, Reading, Source
from conventions_plugins.formats._fields import content_lines, field_columns, field_spans, line_span
from conventions_plugins.formats._rows import Rows, owner_named, speakers_in
from conventions_plugins.formats._writing import ids_and_texts

_COMMENTS = (";;", "# ")
# An id has a digit or an underscore, and is not `3rd`, `1990s`, `3.5` or a turn's label.
_ID = r"(?!\d+(?:st|nd|rd|th|s|\.\d+)\s)(?=[^\s,|]*[\d_])\w(?:[\w./@#+=:-]*\w)?"
_ID_AND_MARK = rf"\s*({_ID})\s*(?:\||,(?!\d{{3}})|:(?!\S))\s*"
_MARKED_LINE = re.compile(rf"{_ID_AND_MARK}([^|]*)")
# With one line to judge by, `1983`, `10:30` and `5-year` start a sentence, and `Q3` or `COVID-19` may.
_SPOKEN = re.compile(r"\d+|\d{1,4}[:/-]\d\d?|\d{1,4}-?[A-Za-z][A-Za-z-]*")
_MAY_BE_SPOKEN = re.compile(r"[A-Z]+-?\d\d?(?= .*[a-z])")


class Text(Format):
    name = "text"
    patterns = ("*.trans.txt",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr", "text")
    line_shape = rf"\s*{_ID}(?:\s|$)|\w+\t[^\t]*$"
    example = "sw1001A-0001 hello there"
    yields_to = ("isip", "stm", "ctm", "turns", "kaldi", "table")
    holds = ("ids",)

    def fits(self, source: Source) -> bool:
        if not (super().fits(source) or self._has_marks(source)):
            return False
        ids = [line.split(None, 1)[0] for line in content_lines(source)[1]]
        if len(ids) == 1:
            return not (_SPOKEN.fullmatch(ids[0]) or re.search("[,:]$", ids[0]))
        return are_distinct(ids, after_tabs=self.share_of_lines(source, r"\S+\t") > 0.5)

    def odd_line(self, source: Source) -> int | None:
        return None if self._has_marks(source) else super().odd_line(source)

    def _has_marks(self, source: Source) -> bool:
        return self.share_of_lines(source, _ID_AND_MARK) > 0.5

    def read(self, source: Source, reading: Reading) -> Document:
        rows = _marked_rows(source) if self._has_marks(source) else rows_of(source)
        return rows.document(speakers_in(rows.ids or ()), owner_named)

    def write(self, document: Document) -> str:
        return "".join(
            [f"{name} {text}\n" if text else f"{name}\n" for name, text in ids_and_texts(document)]
        )


def are_distinct(ids: list[str], after_tabs: bool) -> bool:
    """Whether these are ids, not speakers. A few that repeat are a slip to report."""
    return len(set(ids)) >= (0.9 if after_tabs else 0.5) * len(ids)


def may_be_prose(source: Source) -> bool:
    """Whether the only line starts with what could be an id or a word."""
    text = source.text.strip()
    return bool(_MAY_BE_SPOKEN.match(text)) and "\n" not in text


def _marked_rows(source: Source) -> Rows:
    """Lines such as `id|words`, `id,words` and `id: words`."""
    numbers, _ = content_lines(source, comments=_COMMENTS)
    found = []
    for number in numbers:
        start, end = line_span(source, number)
        if not (line := _MARKED_LINE.fullmatch(source.text, start, end)):
            raise source.error("expected an id, one `|`, `,` or `:`, and the words", start)
        found.append(line)

    def place(row: int) -> Place:
        return Place(found[row].span(), found[row].span(2), found[row].span(1))

    return Rows(source, [line[2] for line in found], place, [line[1] for line in found])


def rows_of(source: Source) -> Rows:
    numbers, lines = content_lines(source, comments=_COMMENTS)
    ids, texts = field_columns(source, numbers, [line.split(None, 1) for line in lines], 1, 2, "an id")

    def place(row: int) -> Place:
        name, text = field_spans(source, numbers[row], 1)
        return Place(line_span(source, numbers[row]), text, name)

    return Rows(source, texts, place, ids)
