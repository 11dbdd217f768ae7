"""What to say about the token and the utterance under the cursor."""

from collections.abc import Iterator
from functools import lru_cache

from lsprotocol import types

from conventions.lsp.editor import Editor
from conventions.model.forms import Form, Kind, is_word
from conventions.model.source import Span
from conventions.model.tier import Utterance
from conventions.model.time import SECOND, show_time
from conventions.normalizing.normalizer import Normalizer
from conventions.normalizing.run import Styler
from conventions.support.terminal import counted, printable

_styler = lru_cache(maxsize=1)(Styler)


def hover(editor: Editor, params: types.HoverParams) -> types.Hover | None:
    if not (found := editor.analysis_at(params.text_document.uri)):
        return None
    analysis, places = found
    offset, workspace = places.offset(params.position), analysis.checker.workspace
    if not analysis.transcript or not (utterance := analysis.utterance_at(places.source.path, offset)):
        return None
    normalizer = _styler(workspace, workspace.defaults["style"]).normalizer(analysis.transcript)
    lines, span = _describe(utterance, offset, normalizer)
    # Not Markdown, in which a transcript's brackets would be links and tags.
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(map(printable, lines)))
    return types.Hover(content, places.range(*span))


def _describe(utterance: Utterance, offset: int, normalizer: Normalizer) -> tuple[list[str], Span]:
    """The lines to show, and the part of the file that they are about."""
    place, style = utterance.place, normalizer.style.name.upper()
    for form, characters in zip(utterance.forms, utterance.token_spans(), strict=True):
        start, end = place.locate(characters)
        if start <= offset < end:
            words = normalizer.text(form.text) or "dropped"
            result = "cannot be normalized" if form.text in normalizer.refused else words
            return [f"{form.text}: {_meaning(form)}", f"{style}: {result}", _summary(utterance)], (start, end)
    return [_summary(utterance), f"{style}: {normalizer.text(utterance.text) or 'no words'}"], place.record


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
        yield "optional: leaving it out is no error in scoring"


def _summary(utterance: Utterance) -> str:
    words = sum(is_word(part) for form in utterance.forms for part in form.parts or [form])
    summary = f"{utterance.id if utterance.tier.has_ids else 'Utterance'}: {counted(words, 'word')}"
    if utterance.start is None or utterance.end is None:
        return summary
    duration = utterance.end - utterance.start
    rate = f", {words * SECOND / duration:.1f} words a second" if words and duration > 0 else ""
    return f"{summary} in {show_time(duration)}{rate}"
