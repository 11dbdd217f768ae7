"""What a style makes of each token.

The result is in NIST's notation: `(OPTIONAL)`, `{ ONE / OTHER / @ }`, `FRAG-`, `%HESITATION`.
"""

import unicodedata
from collections.abc import Callable

from conventions.model.forms import Form, Kind
from conventions.model.transcript import Tier
from conventions.normalizing.style import Style
from conventions.settings.workspace import Convention

_CASES: dict[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower, "keep": str}
_WORD = Kind.WORD


class Normalizer(dict[str, str]):
    """Maps each token to its words, which may be none or several, working each out once.

    A token with no meaning maps to no words and is recorded in `refused`.
    """

    def __init__(
        self, style: Style, convention: Convention, reference: bool = True, readings: bool = False
    ) -> None:
        super().__init__()
        self.style, self.convention = style, convention
        self.refused: dict[str, str] = {}
        """Why each token that has no meaning has none."""
        self.split = convention.forms.split
        self.joiners = convention.forms.markup.joiners
        self._reference, self._readings = reference, readings
        self._case = _CASES[style.case]

    def __missing__(self, token: str) -> str:
        if self.style.verbatim:
            words = unicodedata.normalize("NFC", token)
        else:
            words = self._render(self.convention.forms[token], token)
        self[token] = words = self._case(words)
        return words

    def text(self, text: str) -> str:
        return " ".join(filter(None, map(self.__getitem__, self.convention.forms.split(text))))

    def tier(self, tier: Tier) -> Tier:
        """The tier in this style. Its word times follow, with a word that is split sharing its time."""
        words_of, split = self.__getitem__, self.convention.forms.split
        texts = [" ".join(filter(None, map(words_of, split(text)))) for text in tier.texts]
        return tier.with_texts(texts, lambda: None if tier.words is None else self.tier(tier.words))

    def refusals(self, tier: Tier) -> list[str]:
        """Each place in an already normalized tier where a token had no meaning."""
        if not self.refused or self.refused.keys().isdisjoint(tier.all_tokens):
            return []
        places = []
        for utterance in tier:
            for token, span in zip(utterance.tokens, utterance.token_spans(), strict=True):
                if token in self.refused:
                    line, column = tier.source.position(utterance.place.locate(span)[0])
                    places.append(f"{tier.source.path}:{line}:{column}: {self.refused[token]}")
        return places

    def _render(self, form: Form, token: str) -> str:
        if form.kind is _WORD:
            return self._word(form)
        match form.kind:
            case Kind.EVENT if self.style.events == "keep":
                return f"[{'-'.join(form.name.split())}]"
            case Kind.UNINTELLIGIBLE:
                return self.style.unintelligible
            case Kind.GROUP:
                return self._sequence(form.parts, token)
            case Kind.ALTERNATION:
                return (
                    "{ " + " / ".join(self._sequence(choice, token) or "@" for choice in form.choices) + " }"
                )
            case Kind.MALFORMED:
                self.refused[token] = form.problem
            case Kind.UNTRANSCRIBED:
                self.refused[token] = "this speech has not been transcribed yet"
        return ""

    def _sequence(self, forms: tuple[Form, ...], token: str) -> str:
        return " ".join(filter(None, (self._render(form, token) for form in forms)))

    def _word(self, form: Form) -> str:
        style = self.style
        if not (form.cut_start or form.cut_end) or (style.fragments == "complete" and form.intended):
            as_said = form.mispronounced and style.mispronunciations == "spoken" and not form.partial
            words = self._whole(form.spoken if as_said else form.intended)
        else:
            words = [] if style.fragments == "drop" else self._fragment(form)
        if form.optional:
            words = [word if word[0] == "(" else f"({word})" for word in words]
        return " ".join(words).replace("'", style.apostrophe)

    def _whole(self, word: str) -> list[str]:
        replace = self.style.replace
        if replace and word.lower() in replace:
            words = replace[word.lower()].split()
            return words if self._reference else [each.strip("()") for each in words]
        pieces = self._pieces(word)
        return pieces if len(pieces) < 2 else [each for piece in pieces for each in self._whole(piece)]

    def _fragment(self, form: Form) -> list[str]:
        style = self.style
        pieces = self._pieces(form.spoken if style.fragment_hyphens else form.spoken.strip("-"))
        words: list[str] = []
        for index, piece in enumerate(pieces):
            cut_start, cut_end = form.cut_start and index == 0, form.cut_end and index == len(pieces) - 1
            if cut_start or cut_end:
                fragment = "-" * cut_start + piece + "-" * cut_end
                words.append(
                    f"({fragment})" if style.fragments == "optional" and self._reference else fragment
                )
            else:
                words += self._whole(piece)
        return words

    def _pieces(self, word: str) -> list[str]:
        return (word.replace("-", " ") if self.style.hyphens == "split" else word).split()
