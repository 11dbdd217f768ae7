"""JSON Lines, and where the values stand in a line."""

import json
import re
from collections.abc import Sequence
from typing import Any

from conventions.api import ReadError, Source, Span
from conventions_plugins.formats._fields import content_lines

_DECODER = json.JSONDecoder()
_BEFORE_ITEM = re.compile(r"\s*[{:,]\s*")
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)")
# A zero, or half of a surrogate pair.
_NO_CHARACTER = re.compile(r"\\u(?:0000|[dD][89a-fA-F]..)")


def records_of(source: Source) -> tuple[Sequence[int], list[dict[str, Any]]]:
    """Each line's number from 0, and its object."""
    numbers, lines = content_lines(source, comments=())
    records = []
    for number, line in zip(numbers, map(str.strip, lines), strict=True):
        try:
            record, end = _DECODER.raw_decode(line)
        except (ValueError, RecursionError) as error:
            raise ReadError(source.path, _cause(error, line), number + 1) from None
        if end < len(line) or not isinstance(record, dict):
            raise ReadError(
                source.path, "expected one JSON object on each line, and nothing else", number + 1
            )
        records.append(record)
    for escape in _ESCAPE.finditer(source.text) if _NO_CHARACTER.search(source.text) else ():
        if _NO_CHARACTER.fullmatch(escape[0]):
            raise source.error(f"`{escape[0]}` is no character of any text", escape.start())
    return numbers, records


def _cause(error: Exception, line: str) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "the JSON is nested too deeply, or holds a number that is too long"
    if line in ("{", "[", "[{") or line.startswith("[ {"):
        return "expected JSON Lines, with one whole object on each line"
    return f"the line is not whole JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}"


def value_spans(text: str, record: Span) -> dict[str, Span]:
    """Where the value of each key of a well-formed object stands; a string's is inside its quotes."""
    line, end = text[slice(*record)], 0
    items: list[tuple[Any, Span]] = []
    while before := _BEFORE_ITEM.match(line, end):
        item, end = _DECODER.raw_decode(line, before.end())
        quotes = isinstance(item, str)
        items.append((item, (record[0] + before.end() + quotes, record[0] + end - quotes)))
    return {key: span for (key, _), (_, span) in zip(items[::2], items[1::2], strict=True)}


def string_anchors(text: str, span: Span) -> tuple[tuple[int, int], ...]:
    anchors, shortened = [], 0
    for escape in _ESCAPE.finditer(text, *span):
        shortened += len(escape[0]) - 1
        anchors.append((escape.end() - span[0] - shortened, escape.end()))
    return tuple(anchors)
