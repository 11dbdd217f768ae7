"""Plain words in place of scoring notation, for formats whose readers would take it for words."""

import re
from collections.abc import Callable, Sequence

from conventions.exporting.rows import only_rows
from conventions.extension.format import Format, Holds
from conventions.model.document import Document
from conventions.model.forms import Form, Kind
from conventions.model.left_out import UTTERANCE, WORD, LeftOut
from conventions.model.tier import Tier
from conventions.normalizing.notation import is_unscored

_ALTERNATION = re.compile(r"\{([^{}]*)\}")
_MARK = re.compile("[({%@]")
_CLASS = re.compile(r"%(?:HES\w*|BCN?ACK)\b", re.IGNORECASE)
_CLASS_MARK = re.compile(r"(?<!\S)%(?=[^\W\d])")
_NO_WORD = re.compile(r"(?<!\S)@(?!\S)")
_NO_LETTER = re.compile(r"\W+")
_TAG = re.compile(r";[^\s{}()/]+")


def holds_notation(format: Format) -> bool:
    return Holds.SCORING_NOTATION in format.holds


class PlainWords:
    """Rewrites one document, and counts what that leaves out."""

    def __init__(self) -> None:
        self._left_out = LeftOut()
        self._changed = False

    def of_text(self, text: str) -> str:
        """For a text that a style or a GLM wrote, in which every such mark is notation."""
        return _CLASS_MARK.sub("", self._plain(text)) if _MARK.search(text) else text

    def of_normalized(self, document: Document) -> Document:
        """The same, for each of a document's texts."""
        return self._document(document, lambda tier: list(map(self.of_text, tier.texts)))

    def of_marked_up(self, document: Document) -> Document:
        """For texts as typed. Only what their markup reads as notation changes."""
        return self._document(document, self._as_typed)

    def notes(self, format: Format, advice: str) -> list[str]:
        """What changed, if anything did."""
        note = f"{format.name} holds no scoring notation, so plain words are written; {advice}"
        return [note] if self._changed else []

    def _document(self, document: Document, texts_of: Callable[[Tier], list[str]]) -> Document:
        def plain(tier: Tier) -> Tier:
            if not any(map("".join(tier.texts).__contains__, "({%@;")):
                return tier
            if (texts := texts_of(tier)) == list(tier.texts):
                return tier
            self._changed = True
            return tier.with_texts(texts, lambda: None if tier.words is None else plain(tier.words))

        # Such a stretch may hold speech, so it must not become an utterance with no words.
        scored = only_rows(document, _scored_rows)
        if unscored := sum(map(len, document.tiers)) - sum(map(len, scored.tiers)):
            self._left_out[UTTERANCE, "marked as not to be scored"], self._changed = unscored, True
        rewritten = scored.with_tiers(list(map(plain, scored.tiers)))
        rewritten.left_out.update(self._left_out)
        return rewritten

    def _as_typed(self, tier: Tier) -> list[str]:
        notation, texts = tier.tokens_where(_has_notation), list(tier.texts)
        for row, tokens in enumerate(map(tier.forms.split, texts)):
            if not notation.isdisjoint(tokens):
                words = (self._plain(_TAG.sub("", each)) if each in notation else each for each in tokens)
                texts[row] = " ".join(filter(None, words))
        return texts

    def _plain(self, text: str) -> str:
        text, classes = _CLASS.subn("", text.replace("(", "").replace(")", ""))
        self._left_out[WORD, "classes such as `%HESITATION`"] += classes
        replaced = text.count("{")
        while replaced:
            text, replaced = _ALTERNATION.subn(self._first_choice, text)
        return " ".join(_NO_WORD.sub("", text).split())

    def _first_choice(self, alternation: re.Match[str]) -> str:
        """The first that has a word, since optional words are kept too."""
        first, *others = [each for each in alternation[1].split("/") if each.strip("@ \t")] or [""]
        self._left_out[WORD, "in other choices of an alternation"] += sum(
            len(each.split()) for each in others
        )
        return f" {first} "


def _scored_rows(tier: Tier) -> Sequence[int]:
    if not is_unscored("\n".join(tier.texts)):
        return range(len(tier))
    return [row for row, text in enumerate(tier.texts) if not is_unscored(text)]


def _has_notation(form: Form) -> bool:
    is_tagged = form.kind is Kind.WORD and form.text.startswith(f"{form.spoken};") and not form.punctuation
    if form.optional and form.kind is not Kind.ALTERNATION and not form.choices:
        # Another markup's optional token, such as `(F erm)`, has more than its words in the brackets.
        words = "".join(part.text for part in form.parts) or form.spoken
        return _NO_LETTER.sub("", _TAG.sub("", form.text)) == _NO_LETTER.sub("", _TAG.sub("", words))
    return (
        form.optional
        or (form.kind is Kind.ALTERNATION and not form.declared)
        or is_tagged
        or bool(_CLASS.match(form.spoken))
        or (form.kind is Kind.MARK and form.text == "@" and not form.punctuation)
        or (form.kind is Kind.GROUP and form.text.startswith("{") and "{" not in form.punctuation)
        or any(map(_has_notation, form.parts))
    )
