"""For formats whose lines are fields separated by white space."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat, zip_longest
from sys import intern
from typing import Any

from conventions.model.source import Source, Span
from conventions.model.time import parse_times
from conventions.support.errors import ReadError

_LINE_END = re.compile(r"\r\n?|\n")
# Small enough that a block's fields stay in the processor's cache.
_BLOCK_CHARACTERS = 30_000

Columns = list[Sequence[str]]
Readers = Sequence[Callable[[Any], Any] | None]
"""For each column, what converts some of its cells at a time. None keeps them as they are."""


def read_lines(
    source: Source, split: Callable[[str], Columns], readers: Readers, comments: tuple[str, ...]
) -> tuple[Sequence[int], list[Any]]:
    """The number, from 0, of each line that is neither blank nor a comment; and a column for each reader.

    `split` gives the columns of some lines, each of which ends with a line feed. Where it or a reader raises
    `ValueError`, as it must for a blank line, a `ReadError` names the line.
    """
    done, lines = 0, list[Sequence[int]]()
    columns: list[Any] = [read(()) if read else [] for read in readers]
    for block in _blocks(source.text):
        cells: Columns = []
        # Looking for one character is many times faster than looking for two.
        if not any(mark[0] in block and mark in block for mark in comments):
            with suppress(ValueError):
                cells = split(block)
                numbers: Sequence[int] = range(done, done := done + len(cells[0]))
        if not cells:
            *typed, _ = block.split("\n")
            stripped = enumerate(map(str.lstrip, typed), done)
            numbers = array("I", [n for n, line in stripped if line and not line.startswith(comments)])
            kept, done = [typed[n - done] + "\n" for n in numbers], done + len(typed)
            cells = read_column(source, kept, numbers, lambda some: split("".join(some))) if kept else []
        cells += [[""] * len(numbers)] * (len(readers) - len(cells))
        for column, read, each in zip(columns, readers, cells, strict=True):
            column += read_column(source, each, numbers, read) if read else each
        lines.append(numbers)
    is_every_line = sum(map(len, lines)) == done
    return range(done) if is_every_line else array("I", chain.from_iterable(lines)), columns


def _blocks(text: str) -> Iterator[str]:
    """Some lines at a time. Each ends with a line feed and nothing else."""
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK_CHARACTERS)
        block = text[start : end.end() if end else None]
        start += len(block)
        block = _LINE_END.sub("\n", block) if "\r" in block else block
        yield block if block.endswith("\n") else block + "\n"


def read_fields(
    source: Source,
    readers: Readers,
    needed: int,
    expected: str,
    comments: tuple[str, ...] = (";;",),
    are_short: bool = False,
) -> tuple[Sequence[int], list[Any]]:
    """`read_lines` for lines of at least `needed` fields. The last column is the rest of the line.

    `are_short` is faster where most lines have no more fields than there are readers.
    """

    def split(block: str) -> Columns:
        if are_short and needed <= len(cells := _even_columns(block)) <= len(readers):
            return cells
        *lines, _ = block.split("\n")
        tidy = map(str.rstrip, lines) if are_short else lines
        cells = list(zip_longest(*map(str.split, tidy, repeat(None), repeat(len(readers) - 1)), fillvalue=""))
        if len(cells) < needed or not all(cells[needed - 1]):
            raise ValueError(f"expected {expected}")
        return cells

    return read_lines(Source(source.path, without_marks(source.text)), split, readers, comments)


def without_marks(text: str) -> str:
    """With a blank for each byte-order mark that joining files has left at a line's start."""
    return re.sub(r"(?<![^\r\n])\ufeff", " ", text) if "\ufeff" in text else text


def _even_columns(block: str) -> Columns:
    """A block's fields as columns, if each line has as many as the first. It makes no list for each line."""
    # No text holds a zero byte, so one can stand for each line's end.
    marked = block.replace("\n", " \0 ")
    fields, lines = marked.split(), (len(marked) - len(block)) // 2
    count = fields.index("\0")
    if len(fields) != lines * (count + 1) or fields[count :: count + 1].count("\0") != lines:
        return []
    return [fields[index :: count + 1] for index in range(count)]


def read_column(source: Source, cells: Sequence[Any], lines: Iterable[int], read: Any = parse_times) -> Any:
    """`read(cells)`, which are times by default. If one is not, a `ReadError` names its line."""
    try:
        return read(cells)
    except ValueError:
        for cell, line in zip(cells, lines, strict=False):
            try:
                read([cell])
            except ValueError as error:
                raise ReadError(source.path, str(error), line + 1) from None
        raise


def parse_spans(starts: list[str], ends: list[str], parse: Callable[[list[str]], Any]) -> list[list[int]]:
    """Both columns of times. Where each start is the last end, half of them need no reading."""
    last = parse(ends)
    return [parse(starts[:1]) + last[:-1] if starts[1:] == ends[:-1] else parse(starts), last]


def names(cells: Sequence[str]) -> list[str]:
    """The cells, with one string in memory for all that are equal."""
    if cells and cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [intern(cells[0])] * len(cells)
    return list(map(intern, cells))


def field_spans(source: Source, line: int, count: int) -> list[Span]:
    """Where a line's first `count` fields stand, and then the rest of it. `line` counts from 0."""
    text, start = without_marks(source.lines[line]), source.line_starts[line]
    spans, end = [], 0
    for field in text.split(None, count):
        begin = text.index(field, end)
        end = begin + len(field)
        spans.append((start + begin, start + end))
    return spans + [(start + len(text), start + len(text))] * (count + 1 - len(spans))
