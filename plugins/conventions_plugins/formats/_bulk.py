"""Splitting a large file a block at a time, with no list for each line where the lines are alike."""

import re
from collections.abc import Iterator, Sequence

from conventions.api import Source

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
        block = block.removesuffix("\n") + "\n"
        numbers = range(numbers.stop, numbers.stop + block.count("\n"))
        yield numbers, block


def even_columns(block: str, lines: int) -> list[list[str]] | None:
    """A block's fields as columns, if it has no comment and each line has as many as the first."""
    # No text holds a zero byte, so one can stand for each line's end.
    fields = block.replace("\n", " \0 ").split()
    count = fields.index("\0")
    if ";;" in block or len(fields) != lines * (count + 1) or fields[count :: count + 1].count("\0") != lines:
        return None
    return [fields[index :: count + 1] for index in range(count)]


def shared(cells: Sequence[str], known: dict[str, str]) -> list[str]:
    """The cells, with one string in memory for all that are equal."""
    if cells and cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [known.setdefault(cells[0], cells[0])] * len(cells)
    return list(map(known.setdefault, cells, cells))
