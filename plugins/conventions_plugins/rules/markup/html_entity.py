import re

from conventions.api import Document, DocumentRule, Flag, Flags, safe, unsafe
from conventions.model.entities import entities_in
from conventions.model.findings import Replace
from conventions.model.source import Span

_BRACKETS = frozenset("<>[]{}()")
_NEAR = 50


class HtmlEntity(DocumentRule):
    """Finds an HTML entity in place of its character.

    Text from a web page or a subtitle tool often keeps them. `normalize` and `score` read an entity as its
    character, but other programs take its name or number for a word.

    Bad:
        we baked bread&#8212;then we ate
        she works for AT&amp;T

    Good:
        we baked bread—then we ate
        she works for AT&T
    """

    example_convention = "written"

    def check_document(self, document: Document) -> Flags:
        for utterance in document if any(entities_in(document.all_text)) else ():
            for span, meant in entities_in(utterance.text):
                message = f"`{utterance.text[slice(*span)]}` is HTML for {_described(meant)}"
                fix = _written_out(meant)
                if fix and _may_be_read_otherwise(utterance.text, span, meant):
                    fix = unsafe(fix.text)
                yield Flag(message, fix, utterance=utterance, characters=span)


def _described(meant: str) -> str:
    if meant.isspace():
        return "a space"
    return f"`{meant}`" if meant and meant.isprintable() else "an invisible character"


def _may_be_read_otherwise(text: str, span: Span, meant: str) -> bool:
    """Whether it is in a token with markup, or is a space that keeps `5 &nbsp; Dr` from being an address."""
    before = re.split(r"\s", text[max(span[0] - _NEAR, 0) : span[0]])[-1]
    after = re.split(r"\s", text[span[1] : span[1] + _NEAR])[0]
    if meant.isspace() and not (before or after):
        return bool(text[: span[0]].strip() and text[span[1] :].strip())
    return not _BRACKETS.isdisjoint(before + after)


def _written_out(meant: str) -> Replace | None:
    if meant == "\xa0" or (meant.isspace() and meant.isascii()):
        return safe(" ")
    if meant in ("", "\ufffd"):
        # Its number is that of no character.
        return None
    # A bracket may start markup that swallows words, and other spaces and marks would be hidden from view.
    return safe(meant) if meant.isprintable() and meant not in _BRACKETS else unsafe(meant)
