"""Splitting a large, regular file in a few string operations, with no list for each line."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from conventions.api import Source

_HEADER = re.compile(r"(?:;;.*\n)*")
# Small enough that a block's fields stay in the processor's cache.
_BLOCK_CHARACTERS = 30_000


def regular_lines(source: Source) -> tuple[range, str] | None:
    """The numbers and text of the lines after any opening comments, if no other comment follows."""
    header = _HEADER.match(source.text)
    body = source.text[header.end() if header else 0 :]
    if ";;" in body or ("\r" in source.text and source.text.count("\r") != source.text.count("\r\n")):
        return None
    first = source.text.count("\n", 0, len(source.text) - len(body))
    body = body if body.endswith("\n") else body + "\n"
    return range(first, first + body.count("\n")), body


def even_columns(body: str, readers: Sequence[Callable[[str], Any]]) -> list[list[Any]] | None:
    """None unless each line has just one field for each reader, which reads it without a `ValueError`."""
    columns: list[list[Any]] = [[] for _ in readers]
    remembering = [cache(reader) for reader in readers]
    stride, start = len(readers) + 1, 0
    while start < len(body):
        stop = body.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(body)
        block, start = body[start:stop], stop
        # No text holds a zero byte, so one can stand for each line's end.
        fields, lines = block.replace("\n", " \0 ").split(), block.count("\n")
        if len(fields) != lines * stride or fields[stride - 1 :: stride].count("\0") != lines:
            return None
        try:
            for index, (column, read) in enumerate(zip(columns, remembering, strict=True)):
                cells = fields[index::stride]
                same = cells[0] == cells[-1] and cells.count(cells[0]) == lines
                column += [read(cells[0])] * lines if same else map(read, cells)
        except ValueError:
            return None
    return columns
