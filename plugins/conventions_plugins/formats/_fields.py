"""For formats whose lines are fields separated by white space."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from sys import intern
from typing import Any

from conventions.api import ReadError, Source
from conventions.model.source import Span
from conventions.model.time import parse_times

_LINE_END = re.compile(r"\r\n?|\n")
# Small enough that a block's fields stay in the processor's cache.
_BLOCK_CHARACTERS = 30_000


def line_blocks(source: Source) -> Iterator[tuple[range, str]]:
    """Some lines at a time, with their numbers from 0. Each ends with a line feed and nothing else."""
    text, start, numbers = source.text, 0, range(0)
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK_CHARACTERS)
        block = text[start : end.end() if end else None]
        start += len(block)
        block = _LINE_END.sub("\n", block) if "\r" in block else block
        block = block if block.endswith("\n") else block + "\n"
        numbers = range(numbers.stop, numbers.stop + block.count("\n"))
        yield numbers, block


def content_lines(numbers: range, block: str, comments: tuple[str, ...]) -> tuple[Sequence[int], list[str]]:
    """The block's lines that are neither blank nor comments, and their numbers."""
    lines = block.split("\n")[:-1]
    if not _may_have(comments, block) and all(map(str.strip, lines)):
        return numbers, lines
    kept = [n for n, line in enumerate(lines) if line.strip() and not line.lstrip().startswith(comments)]
    return [numbers[n] for n in kept], [lines[n] for n in kept]


def read_fields(
    source: Source,
    readers: Sequence[Callable[[Any], Any]],
    needed: int,
    expected: str,
    comments: tuple[str, ...] = (";;",),
    one_word_a_line: bool = False,
) -> tuple[Sequence[int], list[Any]]:
    """Each row's line, from 0, and the columns as `readers` make them. The last is the rest of the line.

    Raises a `ReadError` for a line with fewer fields than `needed`, or one that a reader refuses.
    """
    count, lines, columns = len(readers), array("I"), [read(()) for read in readers]
    for span, block in line_blocks(source):
        numbers: Sequence[int] = span
        cells = _even_columns(block, len(span)) if one_word_a_line and not _may_have(comments, block) else []
        if not needed <= len(cells) <= count:
            numbers, texts = content_lines(span, block, comments)
            rows = [text.split(None, count - 1) for text in texts]
            if min(map(len, rows), default=count) < count:
                for number, row in zip(numbers, rows, strict=True):
                    if len(row) < needed:
                        raise ReadError(source.path, f"expected {expected}", number + 1)
                    row += [""] * (count - len(row))
            cells = list(zip(*rows, strict=True))
        cells += [[""] * len(numbers)] * (count - len(cells))
        for column, read, each in zip(columns, readers, cells, strict=True):
            column += read_column(source, each, numbers, read)
        lines.extend(numbers)
    return lines, columns


def _may_have(comments: tuple[str, ...], block: str) -> bool:
    # Looking for one character is many times faster than looking for two.
    return any(mark[0] in block and mark in block for mark in comments)


def _even_columns(block: str, lines: int) -> list[Sequence[str]]:
    """A block's fields as columns, if each line has as many as the first. It makes no list for each line."""
    # No text holds a zero byte, so one can stand for each line's end.
    fields = block.replace("\n", " \0 ").split()
    count = fields.index("\0")
    if len(fields) != lines * (count + 1) or fields[count :: count + 1].count("\0") != lines:
        return []
    return [fields[index :: count + 1] for index in range(count)]


def read_column(source: Source, cells: Sequence[str], lines: Iterable[int], read: Any = parse_times) -> Any:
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
