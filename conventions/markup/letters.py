"""Punctuation, digits and symbols that are letters in some language, as in `ta:ta`, `ka7a` and `'o`."""

import re
from collections.abc import Callable
from unicodedata import category

from conventions.model.forms import Form, Kind
from conventions.model.markup import Markup

# Vai syllables: any grammar takes them for letters, and they have no case.
_STAND_INS = range(0xA500, 0xA60C)
MOST_LETTERS = len(_STAND_INS)


class OwnLetters(Markup):
    """Shows the grammar an ordinary letter in place of each of the language's own."""

    name = "letters"

    def __init__(self, base: Markup, letters: str) -> None:
        self._base, self._letters = base, frozenset(letters)
        self._hiding = dict(zip(map(ord, sorted(self._letters)), _STAND_INS, strict=False))
        self._showing = {stand_in: letter for letter, stand_in in self._hiding.items()}
        own = re.escape(letters)
        self._words = re.compile(rf"(?:[^\W_]|[\u0300-\u036f{own}])+")
        self.split, self.joiners = base.split, base.joiners  # type: ignore[method-assign,misc]

    @property
    def splits_at_spaces(self) -> bool:
        return self._base.splits_at_spaces

    def parse(self, token: str) -> Form:
        if self._letters.isdisjoint(token) or any(ord(each) in self._showing for each in token):
            return self._base.parse(token)
        hidden = self._words.sub(self._hidden, token)
        form = self._base.parse(hidden)
        return form if hidden == token else _rewritten(form, lambda text: text.translate(self._showing))

    def _hidden(self, word: re.Match[str]) -> str:
        """`7` is a letter in `ka7a`, but not in `7`, `17th` or `7:30`."""
        others = set(word[0]).difference(self._letters)
        is_word = any(map(str.isalpha, word[0])) and all(category(each)[0] in "LM" for each in others)
        return word[0].translate(self._hiding) if is_word else word[0]


class GlottalStops(OwnLetters):
    """In these languages, an apostrophe that opens a word before a vowel is a letter."""

    languages = frozenset(("fud", "haw", "mqm", "mrq", "rap", "rar", "sm", "to", "ty", "wls"))

    def __init__(self, base: Markup) -> None:
        super().__init__(base, "'")
        # That of `'aloha'` has a partner, and so is a quotation mark.
        self._words = re.compile(r"(?i)(?<!\w)'[aeiouāēīōūáéíóú](?![\w'.,?!]*'(?!\w))")


def _rewritten(form: Form, shown: Callable[[str], str]) -> Form:
    spoken = shown(form.spoken)
    has_numeral = any(map(str.isdigit, form.spoken))
    return form._replace(
        text=shown(form.text),
        spoken=spoken,
        intended=shown(form.intended),
        name=shown(form.name),
        bare=shown(form.bare),
        problem=shown(form.problem),
        repair=shown(form.repair),
        parts=tuple(_rewritten(part, shown) for part in form.parts),
        choices=tuple(tuple(_rewritten(each, shown) for each in choice) for choice in form.choices),
        own_letters=form.kind is Kind.WORD and spoken != form.spoken and not has_numeral,
    )
