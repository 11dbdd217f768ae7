"""What to say about the token and the utterance under the cursor."""

from collections.abc import Iterator

from conventions.model.forms import Form, Kind, is_word
from conventions.model.source import Span
from conventions.model.tier import Utterance
from conventions.model.time import SECOND, show_time
from conventions.normalizing.normalizer import Normalizer
from conventions.support.terminal import counted, printable


def describe(utterance: Utterance, offset: int, snor: Normalizer) -> tuple[str, Span]:
    """Plain text, and the part of the file that it is about."""
    place = utterance.place
    for form, characters in zip(utterance.forms, utterance.token_spans(), strict=True):
        start, end = place.locate(characters)
        if start <= offset < end:
            words = snor.text(form.text)
            normalized = "none, since it has no meaning" if form.text in snor.refused else words or "dropped"
            lines = [f"{form.text}: {_meaning(form)}", f"SNOR: {normalized}", _summary(utterance)]
            return "\n".join(map(printable, lines)), (start, end)
    lines = [_summary(utterance), f"SNOR: {snor.text(utterance.text) or 'no words'}"]
    return "\n".join(map(printable, lines)), place.record


def _meaning(form: Form) -> str:
    match form.kind:
        case Kind.WORD:
            return "; ".join(_qualities(form)) or "a word"
        case Kind.GROUP:
            return "; ".join(f"{part.text} is {_meaning(part)}" for part in form.parts)
        case Kind.MALFORMED:
            return form.problem
        case Kind.EVENT:
            return f"a sound that is not a word ({form.name})"
        case Kind.OPEN | Kind.CLOSE:
            return f"{form.kind.value} ({form.name})" if form.name else form.kind.value
        case Kind.ALTERNATION:
            return "any one of these choices is right"
    return str(form.kind.value)


def _qualities(form: Form) -> Iterator[str]:
    if form.partial:
        edge = "both ends" if form.cut_start and form.cut_end else "its end" if form.cut_end else "its start"
        whole = f" of “{form.intended}”" if form.intended else ""
        yield f"a partial word, cut off at {edge}: only “{form.spoken}”{whole} was said"
    if form.mispronounced:
        yield f"a mispronunciation: “{form.spoken}” was said, and “{form.intended}” was meant"
    if form.laughed:
        yield "said while laughing"
    if form.coined:
        yield "a word that the speaker made up"
    if form.variant:
        yield f"pronunciation variant {form.variant} of “{form.intended or form.spoken}”"
    if form.optional:
        yield "optional: a scorer forgives its absence"


def _summary(utterance: Utterance) -> str:
    words = sum(is_word(part) for form in utterance.forms for part in form.parts or [form])
    summary = f"{utterance.id if utterance.tier.has_ids else 'Utterance'}: {counted(words, 'word')}"
    if utterance.start is None or utterance.end is None:
        return summary
    duration = utterance.end - utterance.start
    rate = f", {words * SECOND / duration:.1f} words a second" if words and duration > 0 else ""
    return f"{summary} in {show_time(duration)}{rate}"
