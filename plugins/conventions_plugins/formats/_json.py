"""JSON objects, one after another or in an array, and where their values stand."""

import json
import re
from collections.abc import Iterator
from typing import Any

from conventions.model.source import Source, Span, anchors_after

Record = dict[str, Any]

encode = json.JSONEncoder(ensure_ascii=False).encode
_DECODER = json.JSONDecoder()
_BEFORE_ITEM = re.compile(r"\s*[\[{:,]\s*(?![\s\]}])")
_OPENS_OVER_LINES = re.compile(r"\s*+\{[^\r\n]*+(?<=[\[{,])|\s*+\{[ \t]*+[\r\n]")
# Joining files leaves byte-order marks between their objects.
_NOT_BLANK = re.compile(r"[^\s\ufeff]")
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)")
# A zero, or half of a surrogate pair.
_NO_CHARACTER = re.compile(r"\\u(?:0000|[dD][89a-fA-F]..)")


def records_of(source: Source) -> list[tuple[Record, Span]]:
    """Each object with its place. Raises a `ReadError` if the file holds anything else."""
    text, records, start = source.text, [], 0
    try:
        if is_array := re.match(r"\s*\[", text):
            # Decoding it whole finds any fault between its items.
            _DECODER.decode(text)
            records = list(items_in(text, 0))
        elif is_spread := _OPENS_OVER_LINES.match(text):
            records = list(_one_after_another(text))
        is_lines = not (is_array or is_spread)
        for start, line in zip(source.line_starts, source.lines, strict=True) if is_lines else ():
            if line.startswith("\ufeff"):
                start, line = start + 1, line[1:]
            if line and not line.isspace():
                record, end = _DECODER.raw_decode(line, len(line) - len(line.lstrip()))
                if end < len(line.rstrip()):
                    raise source.error("expected one JSON object on each line, and nothing else", start)
                records.append((record, (start, start + end)))
    except json.JSONDecodeError as error:
        cause = f"is not whole JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}"
        raise source.error(cause, start + error.pos) from None
    except (ValueError, RecursionError):
        raise source.error(
            "the JSON is nested too deeply, or holds a number that is too long", start
        ) from None
    for record, (start, _) in records:
        if not isinstance(record, dict):
            raise source.error("expected a JSON object for each utterance", start)
    for escape in _ESCAPE.finditer(text) if _NO_CHARACTER.search(text) else ():
        if _NO_CHARACTER.fullmatch(escape[0]):
            raise source.error(f"`{escape[0]}` is no character of any text", escape.start())
    return records


def _one_after_another(text: str) -> Iterator[tuple[Any, Span]]:
    end = 0
    while first := _NOT_BLANK.search(text, end):
        item, end = _DECODER.raw_decode(text, first.start())
        yield item, (first.start(), end)


def items_in(text: str, start: int) -> Iterator[tuple[Any, Span]]:
    """The items of the well-formed array at `start`, or an object's keys and values in turn."""
    while before := _BEFORE_ITEM.match(text, start):
        item, start = _DECODER.raw_decode(text, before.end())
        yield item, (before.end(), start)


def value_spans(text: str, record: Span) -> dict[str, Span]:
    """Where the value of each key of an object stands; a string's is inside its quotes."""
    items, spans = items_in(text, record[0]), {}
    for (key, _), (value, (start, end)) in zip(items, items, strict=True):
        spans[key] = (start + 1, end - 1) if isinstance(value, str) else (start, end)
    return spans


def string_anchors(text: str, span: Span) -> tuple[tuple[int, int], ...]:
    return anchors_after([(escape.span(), 1) for escape in _ESCAPE.finditer(text, *span)], span[0])
