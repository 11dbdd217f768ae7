"""Pairing the marks that open and close spans."""

from collections.abc import Iterable, Iterator

from conventions.api import Flag, Form, Kind, Tier, Utterance


def has_span_mark(form: Form) -> bool:
    return bool(form.name and form.kind in (Kind.OPEN, Kind.CLOSE)) or any(map(has_span_mark, form.inner))


def span_marks(utterance: Utterance) -> Iterator[tuple[int, Form]]:
    """Each opening or closing mark, with the position of its token."""
    for position, form in enumerate(utterance.forms):
        yield from ((position, each) for each in form.inner or [form] if each.kind in (Kind.OPEN, Kind.CLOSE))


def unbalanced(tier: Tier, names: Iterable[str] | None, across_utterances: bool) -> Iterator[Flag]:
    """Spans with these names, or with any, that are unopened, unclosed or nested in themselves."""
    unclosed: dict[str, Flag] = {}
    for utterance in tier.utterances_with(has_span_mark):
        for position, mark in span_marks(utterance):
            if names is not None and mark.name not in names:
                continue
            here = Flag("", utterance=utterance, tokens=(position, position))
            if mark.kind is Kind.CLOSE:
                if not unclosed.pop(mark.name, None):
                    yield here._replace(message=f"`{mark.text}` closes something that was never opened")
                continue
            if earlier := unclosed.get(mark.name):
                yield earlier._replace(message=f"`{mark.text}` is not closed before the next one opens")
            unclosed[mark.name] = here._replace(message=f"`{mark.text}` is never closed")
        if not across_utterances:
            yield from unclosed.values()
            unclosed.clear()
    yield from unclosed.values()
