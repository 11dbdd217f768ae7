"""A file's text, the places in it, and edits to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, filterfalse, islice
from operator import itemgetter, methodcaller
from pathlib import Path
from typing import NamedTuple

from conventions.support.errors import ReadError, WriteError

Span = tuple[int, int]
"""Character offsets: the first, and one past the last."""

# Not `str.splitlines`, which also breaks at form feeds and other characters that editors do not.
_LINE_END = re.compile(r"\r\n|\r|\n")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Source:
    """Decoded text that remembers how it was stored, so that an edit changes no other byte."""

    def __init__(self, path: Path, text: str, encoding: str = "utf-8", stored: bytes | None = None) -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.stored = stored
        """The bytes that were read, if the text came from bytes."""
        self.unedited = text
        self._first_lines: dict[tuple[int, tuple[str, ...]], list[str]] = {}

    @cached_property
    def name(self) -> str:
        """What the file's name calls its recording: `my_call` for `my call.txt.gz`."""
        return as_field(self.path.with_suffix("").stem if is_compressed(self.path) else self.path.stem)

    @cached_property
    def lines(self) -> list[str]:
        """The lines without their ends. The last is empty if the text ends with a line end."""
        return _LINE_END.split(self.text) if "\r" in self.text else self.text.split("\n")

    def filled_lines(self, comments: tuple[str, ...]) -> Iterator[str]:
        """The lines that are not blank, and start with none of `comments`."""
        # Joining files leaves byte-order marks before lines.
        lines = map(methodcaller("lstrip", "\ufeff"), self.lines) if "\ufeff" in self.text else self.lines
        return filterfalse(methodcaller("startswith", comments), filter(str.strip, lines))

    def first_lines(self, most: int, comments: tuple[str, ...]) -> list[str]:
        """The first of those. They are remembered, since each format asks for them."""
        if (lines := self._first_lines.get((most, comments))) is None:
            lines = self._first_lines[most, comments] = list(islice(self.filled_lines(comments), most))
        return lines

    @cached_property
    def line_starts(self) -> list[int]:
        if "\r" in self.text:
            return [0, *(end.end() for end in _LINE_END.finditer(self.text))]
        return list(accumulate([len(line) + 1 for line in self.lines[:-1]], initial=0))

    @cached_property
    def line_end(self) -> str:
        first = _LINE_END.search(self.text)
        return first[0] if first else "\n"

    def line_span(self, line: int) -> Span:
        """Where a line stands, without its end. `line` counts from 0."""
        return self.line_starts[line], self.line_starts[line] + len(self.lines[line])

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def error(self, cause: str, offset: int) -> ReadError:
        return ReadError(self.path, cause, self.position(offset)[0])

    def forget_copies(self) -> None:
        """Keep the text alone, to save memory. The source can still place things, but cannot be saved."""
        self.stored = None
        vars(self).pop("lines", None)
        self._first_lines.clear()

    def edited(self, edits: Iterable[Edit]) -> "Source":
        """A copy with the edits made. They must not overlap."""
        copy = Source(self.path, spliced(self.text, sorted(edits)), self.encoding, self.stored)
        copy.unedited = self.unedited
        return copy

    def encode(self) -> bytes:
        """The text as the file stores it: the same encoding, byte-order mark and compression."""
        import gzip

        stored = self.stored or b""
        compressed = is_compressed(self.path) and self.stored is not None
        before = gzip.decompress(stored) if compressed else stored
        try:
            old, new = self.unedited.encode(self.encoding), self.text.encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise WriteError(f"{self.path}: not fixed: {self.encoding} cannot hold `{character}`") from None
        if self.stored is not None and not before.endswith(old):
            raise WriteError(
                f"{self.path}: not fixed: writing it as {self.encoding} would change other bytes"
            )
        after = before.removesuffix(old) + new
        return gzip.compress(after, mtime=0) if compressed else after


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """`text` with these edits, which are in order."""
    pieces, done = list[str](), 0
    for start, end, new in edits:
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]


def anchors_after(escapes: Iterable[tuple[Span, int]], start: int) -> tuple[tuple[int, int], ...]:
    """`Place.anchors` for a text typed from `start`, given each escape's span and its length when read."""
    anchors = []
    for (first, last), length in escapes:
        if not length:
            anchors.append((first - start, first))
        start += last - first - length
        anchors.append((last - start, last))
    return tuple(anchors)


def is_compressed(path: Path) -> bool:
    return path.name.lower().endswith(".gz")


def as_field(name: str) -> str:
    """The name with `_` for its blanks, so that it can be one field of a line."""
    return "_".join(name.split())


class Place(NamedTuple):
    """Where one utterance stands in its source."""

    record: Span
    text: Span
    id: Span | None = None
    start: Span | None = None
    end: Span | None = None
    anchors: tuple[tuple[int, int], ...] = ()
    """(offset in the utterance's text, offset in the source), in order, wherever the two fall out of
    step: after an escape such as `&amp;`, or a wrapped line. Two at one offset in the text mark a gap."""

    def locate(self, span: Span) -> Span:
        """The part of the source that holds this part of the utterance's text."""
        start, end = span
        before_start = bisect_right(self.anchors, start, key=itemgetter(0))
        # A span starts after a gap, and ends before one.
        before_end = bisect_left(self.anchors, end, key=itemgetter(0))
        before_end += before_end < len(self.anchors) and self.anchors[before_end][0] == end
        return self._offset(start, before_start), self._offset(end, max(before_start, before_end))

    def _offset(self, in_text: int, passed: int) -> int:
        text_offset, source_offset = self.anchors[passed - 1] if passed else (0, self.text[0])
        return source_offset + in_text - text_offset
