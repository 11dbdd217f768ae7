"""Tables and aligned words, as lines of text."""

import unicodedata
from collections.abc import Iterator, Sequence

from conventions.scoring.align.alignment import Step
from conventions.support.terminal import printable

LINE_WIDTH = 100


def width(text: str) -> int:
    """The columns that a terminal gives the text."""
    if text.isascii():
        return len(text)
    visible = (each for each in text if unicodedata.category(each) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in visible)


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.2%}"


def table(rows: Sequence[Sequence[str]], sides: str) -> Iterator[str]:
    """`sides` has `<` or `>` for each column."""
    columns = []
    for side, cells in zip(sides, zip(*rows, strict=True), strict=True):
        texts = list(map(printable, cells))
        widths = list(map(width, texts))
        widest, pad = max(widths), str.ljust if side == "<" else str.rjust
        columns.append(
            [pad(text, widest + len(text) - used) for text, used in zip(texts, widths, strict=True)]
        )
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def aligned(steps: Sequence[Step]) -> Iterator[str]:
    """In sclite's manner: errors in capitals over their letters, and stars where a side has no word."""
    lines, used = [[["REF:", "HYP:", ""]]], 0
    for edit, *words in steps:
        cells = [printable(word.lower() if edit == "C" else word) if word else "" for word in words]
        size = max(1, *map(width, cells))
        if used + size > LINE_WIDTH - len("REF:  ") and used:
            lines.append([lines[0][0]])
            used = 0
        used += size + 2
        gap = "" if edit == "C" else "*" * size
        lines[-1].append([cells[0] or gap, cells[1] or gap, edit.strip("C")])
    for columns in lines:
        yield from filter(None, table(list(zip(*columns, strict=True)), "<" * len(columns)))
