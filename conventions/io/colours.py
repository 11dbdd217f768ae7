"""A terminal's colour codes, which a recogniser's saved output may hold in and between its words."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from conventions.model.document import Document
from conventions.model.source import Place

_CODE = r"\x1b\[[\d;:]*[mK]"


def uncoloured(text: str) -> str:
    return re.sub(_CODE, "", text) if "\x1b" in text else text


def without_colours(document: Document) -> Document:
    """Takes the codes out of the document's texts, and says so. Places still point into the file."""
    text = document.source.text
    # Looking for one character is many times faster than looking for several.
    if "\x1b" not in text and not ("\\" in text and "\\u001" in text):
        return document
    found = False
    for tier in document.tiers:
        if (texts := list(map(uncoloured, tier.texts))) != list(tier.texts):
            tier.texts, tier.place, found = texts, partial(_place, tier.place, tier.texts), True
    if found:
        document.notes = [*document.notes, f"{document.path}: a terminal's colour codes are passed over"]
    return document


def _place(place_of: Callable[[int], Place], typed: Sequence[str], row: int) -> Place:
    """The place of the typed text, with a gap for each code."""
    place, anchors, removed = place_of(row), list[tuple[int, int]](), 0
    waiting = list(reversed(place.anchors))
    for code in re.finditer(_CODE, typed[row]):
        while waiting and waiting[-1][0] < code.end():
            at, there = waiting.pop()
            anchors.append((min(at, code.start()) - removed, there))
        anchors += ((code.start() - removed, there) for there in place.locate(code.span()))
        removed += len(code[0])
    anchors += ((at - removed, there) for at, there in reversed(waiting))
    return place._replace(anchors=tuple(sorted(anchors)))
