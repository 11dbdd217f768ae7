"""Aligned words, as lines of text."""

from collections.abc import Iterator, Sequence

from conventions.scoring.align.alignment import Step
from conventions.support.terminal import LINE_WIDTH, display_width, printable, table


def aligned(steps: Sequence[Step]) -> Iterator[str]:
    """In sclite's manner: errors in capitals over their letters, and stars where a side has no word."""
    lines, used = [[["REF:", "HYP:", ""]]], 0
    for edit, *words in steps:
        cells = [printable(word.lower() if edit == "C" else word) if word else "" for word in words]
        size = max(1, *map(display_width, cells))
        if used + size > LINE_WIDTH - len("REF:  ") and used:
            lines.append([lines[0][0]])
            used = 0
        used += size + 2
        gap = "" if edit == "C" else "*" * size
        lines[-1].append([cells[0] or gap, cells[1] or gap, edit.strip("C")])
    for columns in lines:
        yield from filter(None, table(list(zip(*columns, strict=True)), "<" * len(columns)))
