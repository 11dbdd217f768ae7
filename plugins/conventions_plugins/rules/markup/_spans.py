"""Pairing the marks that open and close spans."""

from collections.abc import Container, Iterable, Iterator
from itertools import groupby

from conventions.api import Flag, Form, Kind, Tier, Utterance

Mark = tuple[Flag, Form]
"""A flag that gives only a place, and the opening or closing mark that stands there."""


def has_span_mark(form: Form) -> bool:
    if form.parts or form.choices:
        return any(map(has_span_mark, form.inner))
    return bool(form.name) and form.kind in (Kind.OPEN, Kind.CLOSE)


def span_marks(utterance: Utterance) -> Iterator[tuple[int, Form]]:
    """Each opening or closing mark, with the position of its token."""
    for position, form in enumerate(utterance.forms):
        yield from ((position, each) for each in form.inner or [form] if each.kind in (Kind.OPEN, Kind.CLOSE))


def unbalanced(
    tier: Tier, names: Container[str] | None, across_utterances: bool, alike: Container[str] = ()
) -> Iterator[Flag]:
    """Spans with these names, or with any, that are unopened, unclosed or nested in themselves."""
    marks = (
        (Flag("", utterance=utterance, tokens=(position, position)), mark)
        for utterance in tier.utterances_with(has_span_mark)
        for position, mark in span_marks(utterance)
        if names is None or mark.name in names
    )
    return (flag for flag, _ in unpaired(marks, across_utterances, alike))


def unpaired(marks: Iterable[Mark], across_utterances: bool, alike: Container[str] = ()) -> Iterator[Mark]:
    """Each mark with no partner, with a message on its flag. The marks in `alike` both open and close."""
    for _, run in groupby(
        marks, lambda each: across_utterances or (each[0].utterance and each[0].utterance.index)
    ):
        unclosed: dict[str, Mark] = {}
        for here, mark in run:
            earlier = unclosed.pop(mark.name, None)
            if mark.kind is Kind.CLOSE or (earlier and mark.text in alike):
                if not earlier:
                    yield here._replace(message=f"`{mark.text}` closes something that was never opened"), mark
                continue
            if earlier:
                yield (
                    earlier[0]._replace(message=f"`{mark.text}` is not closed before the next one opens"),
                    mark,
                )
            unclosed[mark.name] = here._replace(message=f"`{mark.text}` is never closed"), mark
        yield from unclosed.values()
