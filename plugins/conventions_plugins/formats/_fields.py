"""For formats whose lines are fields separated by white space."""

from collections.abc import Sequence
from functools import lru_cache

from conventions.api import ReadError, Source, Span, parse_time, parse_times

_remembered_time = lru_cache(maxsize=4096)(parse_time)


def content_lines(source: Source, comments: tuple[str, ...] = (";;",)) -> tuple[Sequence[int], Sequence[str]]:
    """The lines that are neither blank nor comments, and their numbers from 0."""
    lines = source.lines if source.lines[-1] else source.lines[:-1]
    if not may_have_comments(source, comments) and all(map(str.strip, lines)):
        return range(len(lines)), lines
    return _without_comments(range(len(lines)), lines, comments)


def may_have_comments(source: Source, comments: tuple[str, ...]) -> bool:
    # Looking for one character is many times faster than looking for two.
    return any(mark[0] in source.text for mark in comments)


def content_of(block: str, numbers: range) -> tuple[Sequence[int], Sequence[str]]:
    """`content_lines` for a block that has these lines."""
    return _without_comments(numbers, block.split("\n"), (";;",))


def _without_comments(
    numbers: range, lines: list[str], comments: tuple[str, ...]
) -> tuple[list[int], list[str]]:
    kept = [n for n, line in enumerate(lines) if line.strip() and not line.lstrip().startswith(comments)]
    return [numbers[n] for n in kept], [lines[n] for n in kept]


def field_columns(
    source: Source, numbers: Sequence[int], rows: list[list[str]], needed: int, count: int, expected: str
) -> Sequence[Sequence[str]]:
    """`count` columns, of which each row must have the first `needed`. No row may have more than `count`."""
    if min(map(len, rows), default=count) < count:
        for number, row in zip(numbers, rows, strict=True):
            if len(row) < needed:
                raise ReadError(source.path, f"expected {expected}", number + 1)
            row += [""] * (count - len(row))
    return list(zip(*rows, strict=True)) or [()] * count


def field_spans(source: Source, line: int, count: int) -> list[Span]:
    """Where a line's first `count` fields stand, and then the rest of it. `line` counts from 0."""
    text, start = source.lines[line], source.line_starts[line]
    spans, end = [], 0
    for field in text.split(None, count):
        begin = text.index(field, end)
        end = begin + len(field)
        spans.append((start + begin, start + end))
    return spans + [(start + len(text), start + len(text))] * (count + 1 - len(spans))


def line_span(source: Source, line: int) -> Span:
    return source.line_starts[line], source.line_starts[line] + len(source.lines[line])


def time_column(
    source: Source, texts: Sequence[str], lines: Sequence[int], repetitive: bool = False
) -> list[int]:
    """A column of times. If one is bad, the error names its line; `lines` count from 0.

    `repetitive` is faster where most times have been seen before, as with the durations of words.
    """
    try:
        return list(map(_remembered_time, texts)) if repetitive else parse_times(texts)
    except (ValueError, OverflowError):
        for text, line in zip(texts, lines, strict=False):
            try:
                parse_time(text)
            except ValueError as error:
                raise ReadError(source.path, str(error), line + 1) from None
        raise
