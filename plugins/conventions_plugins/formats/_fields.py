"""For formats whose lines are fields separated by white space."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from sys import intern
from typing import Any

from conventions.api import ReadError, Source
from conventions.model.source import Span
from conventions.model.time import parse_times

_LINE_END = re.compile(r"\r\n?|\n")
# Small enough that a block's fields stay in the processor's cache.
_BLOCK_CHARACTERS = 30_000


def line_blocks(source: Source) -> Iterator[str]:
    """Some lines at a time. Each ends with a line feed and nothing else."""
    text, start = source.text, 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK_CHARACTERS)
        block = text[start : end.end() if end else None]
        start += len(block)
        block = _LINE_END.sub("\n", block) if "\r" in block else block
        yield block if block.endswith("\n") else block + "\n"


def content_lines(block: str, first: int, comments: tuple[str, ...]) -> tuple[Sequence[int], list[str], int]:
    """The numbers and texts of the lines that are neither blank nor comments, and the next line's number."""
    *lines, _ = block.split("\n")
    numbers = range(first, first + len(lines))
    if not may_have(comments, block) and all(map(str.strip, lines)):
        return numbers, lines, numbers.stop
    kept = [n for n, line in enumerate(lines) if line.strip() and not line.lstrip().startswith(comments)]
    return array("I", map(numbers.__getitem__, kept)), [lines[n] for n in kept], numbers.stop


def read_fields(
    source: Source,
    readers: Sequence[Callable[[Any], Any] | None],
    needed: int,
    expected: str,
    comments: tuple[str, ...] = (";;",),
    are_short: bool = False,
) -> tuple[Sequence[int], list[Any]]:
    """Each row's line, from 0, and a column for each reader. The last is the rest of the line.

    A reader converts some cells at a time; None keeps them as they are. Raises a `ReadError` for a line
    with fewer fields than `needed`, or with a cell that a reader refuses. `are_short` is faster where
    most lines have no more fields than there are readers.
    """
    count, done, lines = len(readers), 0, list[Sequence[int]]()
    columns: list[Any] = [read(()) if read else [] for read in readers]
    for block in line_blocks(source):
        cells = _even_columns(block) if are_short and not may_have(comments, block) else []
        if needed <= len(cells) <= count:
            numbers: Sequence[int] = range(done, done := done + len(cells[0]))
        else:
            numbers, texts, done = content_lines(block, done, comments)
            texts = list(map(str.rstrip, texts)) if are_short else texts
            rows = [text.split(None, count - 1) for text in texts]
            if min(map(len, rows), default=count) < count:
                for number, row in zip(numbers, rows, strict=True):
                    if len(row) < needed:
                        raise ReadError(source.path, f"expected {expected}", number + 1)
                    row += [""] * (count - len(row))
            cells = list(zip(*rows, strict=True))
        for column, read, each in zip(columns, readers, cells, strict=False):
            column += read_column(source, each, numbers, read) if read else each
        for column in columns[len(cells) :]:
            column.extend([""] * len(numbers))
        lines.append(numbers)
    return joined(lines), columns


def joined(lines: list[Sequence[int]]) -> Sequence[int]:
    """The line numbers of all blocks."""
    is_every_line = all(isinstance(numbers, range) for numbers in lines)
    return range(sum(map(len, lines))) if is_every_line else array("I", chain.from_iterable(lines))


def may_have(comments: tuple[str, ...], block: str) -> bool:
    # Looking for one character is many times faster than looking for two.
    return any(mark[0] in block and mark in block for mark in comments)


def _even_columns(block: str) -> list[Sequence[str]]:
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
    text, start = source.lines[line], source.line_starts[line]
    spans, end = [], 0
    for field in text.split(None, count):
        begin = text.index(field, end)
        end = begin + len(field)
        spans.append((start + begin, start + end))
    return spans + [(start + len(text), start + len(text))] * (count + 1 - len(spans))
