"""Text for people to read in a terminal: safe characters, counts, short lists and tables."""

import unicodedata
from collections.abc import Iterator, Sequence

LINE_WIDTH = 100
# A longer cell pushes the rest of its own row along, and no other.
_WIDEST_COLUMN = 100


def printable(text: str) -> str:
    """`text` with each control or invisible character written as its code, such as `<U+0007>`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c == "\t" else f"<U+{ord(c):04X}>" for c in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def display_width(text: str) -> int:
    """The number of terminal columns that `text` fills: none for an accent, two for a Chinese character."""
    # Text that was cut to fit has an ellipsis.
    if text.replace("…", "").isascii():
        return len(text)
    visible = (each for each in text if unicodedata.category(each) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in visible)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """The number with its noun, as in `1 file` and `1,200 files`. `plural` is for one that takes no `s`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.2%}"


def first_few(items: Sequence[object], most: int, remark: str = "") -> list[str]:
    """The first `most` items and, if there are others, `and N more` with the remark."""
    rest = [f"and {len(items) - most:,} more{remark}"] if len(items) > most else []
    return [*map(str, items[:most]), *rest]


def some_of(items: Sequence[object], most: int = 5) -> str:
    """`first_few` as a phrase: `a, b, c and 4 more`."""
    shown = first_few(items, most)
    return " ".join([", ".join(shown[:most]), *shown[most:]])


def table(rows: Sequence[Sequence[str]], alignments: str) -> Iterator[str]:
    """The lines of a table. `alignments` has `<` or `>` for each column."""
    columns = []
    for alignment, cells in zip(alignments, zip(*rows, strict=True), strict=True):
        texts = list(map(printable, cells))
        widths = list(map(display_width, texts))
        widest = max((width for width in widths if width <= _WIDEST_COLUMN), default=0)
        pad = str.ljust if alignment == "<" else str.rjust
        columns.append(
            [pad(text, widest + len(text) - used) for text, used in zip(texts, widths, strict=True)]
        )
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
