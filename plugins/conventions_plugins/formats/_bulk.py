"""Splitting a large, regular file in a few string operations, with no list for each line."""

import re
from collections.abc import Iterator

from conventions.api import Source

_HEADER = re.compile(r"(?:;;.*\n)*")
# Small enough that a block's fields stay in the processor's cache.
_BLOCK_CHARACTERS = 30_000


def regular_lines(source: Source) -> tuple[range, str] | None:
    """The numbers and text of the lines after any opening comments, if no other comment follows."""
    header = _HEADER.match(source.text)
    body = source.text[header.end() if header else 0 :]
    if (";" in body and ";;" in body) or (
        "\r" in source.text and source.text.count("\r") != source.text.count("\r\n")
    ):
        return None
    first = source.text.count("\n", 0, len(source.text) - len(body))
    body = body if body.endswith("\n") else body + "\n"
    return range(first, first + body.count("\n")), body


def even_blocks(body: str, count: int) -> Iterator[list[list[str]]]:
    """The columns of some lines at a time. Raises `ValueError` unless each line has `count` fields."""
    stride, start = count + 1, 0
    while start < len(body):
        stop = body.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(body)
        block, start = body[start:stop], stop
        # No text holds a zero byte, so one can stand for each line's end.
        fields, lines = block.replace("\n", " \0 ").split(), block.count("\n")
        if len(fields) != lines * stride or fields[count::stride].count("\0") != lines:
            raise ValueError("the lines differ in their number of fields")
        yield [fields[index::stride] for index in range(count)]


def shared(cells: list[str], known: dict[str, str]) -> list[str]:
    """The cells, with one string in memory for all that are equal."""
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [known.setdefault(cells[0], cells[0])] * len(cells)
    return list(map(known.setdefault, cells, cells))
