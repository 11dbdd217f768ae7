"""Pairing the marks that open and close spans."""

from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from conventions.api import Document, Flag, Flags, Form, Kind, Utterance


class Mark(NamedTuple):
    """An opening or closing mark where it stands."""

    utterance: Utterance
    characters: tuple[int, int]
    form: Form

    def flag(self, problem: str) -> Flag:
        return Flag(f"`{self.form.text}` {problem}", utterance=self.utterance, characters=self.characters)


def span_marks(document: Document, names: Container[str]) -> Iterator[Mark]:
    """The marks of the spans with these names, tier by tier."""
    for utterance in document.utterances_with(document.tokens_where(_marks_in)):
        for span, form in zip(utterance.token_spans(), utterance.forms, strict=True):
            yield from (Mark(utterance, span, mark) for mark in _marks_in(form) if mark.name in names)


def _marks_in(form: Form) -> list[Form]:
    if form.parts or form.choices:
        return [mark for inner in form.inner for mark in _marks_in(inner)]
    return [form] if form.name and form.kind in (Kind.OPEN, Kind.CLOSE) else []


def unpaired(marks: Iterable[Mark], across_utterances: bool, alike: Container[str] = ()) -> Flags:
    """A flag for each mark with no partner. The marks in `alike` both open and close."""
    for _, run in groupby(marks, lambda m: (m.utterance.tier, across_utterances or m.utterance.index)):
        unclosed: dict[str, Mark] = {}
        for mark in run:
            earlier = unclosed.pop(mark.form.name, None)
            closes = mark.form.kind is Kind.CLOSE or (earlier and mark.form.text in alike)
            if not closes:
                unclosed[mark.form.name] = mark
            if closes and not earlier:
                yield mark.flag("closes something that was never opened")
            elif earlier and not closes:
                yield earlier._replace(form=mark.form).flag("is not closed before the next one opens")
        yield from (mark.flag("is never closed") for mark in unclosed.values())
