"""A markup splits text into tokens and says what each means. A table remembers the answers."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import ClassVar

from conventions import limits
from conventions.model.forms import NEEDS_REVIEW, UNTRANSCRIBED, Form, FormTest, Kind

PLAIN_CHARACTERS = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"}
"""What word processors put in place of plain characters."""


class Markup:
    name: ClassVar[str]
    joiners: ClassVar[str] = ""
    """If set, `split` treats a text with none of these characters as `str.split` does. Only for speed."""

    def split(self, text: str) -> list[str]:
        """The tokens of an utterance, in order. Each is a piece of `text`, unchanged."""
        return text.split()

    def parse(self, token: str) -> Form:
        """What a token means. It never raises: bad markup is a form of kind MALFORMED."""
        raise NotImplementedError

    @property
    def splits_at_spaces(self) -> bool:
        return type(self).split is Markup.split


def split_around(
    text: str, spans: Iterable[tuple[int, int]], split: Callable[[str], list[str]] = str.split
) -> list[str]:
    """The tokens of a text, where no break falls inside a span. Spans are in order, and may nest."""
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        if start >= done:
            pieces += text[done:start], "_" * (end - start)
            done = end
    masked, tokens, end = "".join(pieces) + text[done:], [], 0
    for token in split(masked):
        start = masked.index(token, end)
        end = start + len(token)
        tokens.append(text[start:end])
    return tokens


def fold(token: str) -> str:
    """The token without differences that no reader sees: composition, curly quotes, invisible characters."""
    if token.isascii() and token.isprintable():
        return token
    visible = (
        " " if character.isspace() else PLAIN_CHARACTERS.get(character, character)
        for character in token
        if character.isspace() or not is_invisible(character)
    )
    return unicodedata.normalize("NFC", "".join(visible))


def is_invisible(character: str) -> bool:
    # The two joiners are spelling in Persian and in Indic scripts.
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") and character not in "\u200c\u200d"


class FormTable(dict[str, Form]):
    """The form of each token. Each distinct token is parsed once, on first use."""

    def __init__(self, markup: Markup) -> None:
        super().__init__()
        self.markup = markup
        self.split = str.split if markup.splits_at_spaces else markup.split
        self.parsed: list[Form] = []
        """Every form so far, oldest first, so that a reader can go on from where it stopped."""
        self._known: set[str] = set()
        self._selections: dict[FormTest, tuple[set[str], int]] = {}

    def __missing__(self, token: str) -> Form:
        form = self[token] = self._parse(token)
        self._known.add(token)
        self.parsed.append(form)
        return form

    def _parse(self, token: str) -> Form:
        if len(token) > limits.TOKEN_CHARACTERS:
            problem = f"a token of {len(token):,} characters is over the limit of {limits.TOKEN_CHARACTERS:,}"
            return Form(token, Kind.MALFORMED, problem=problem)
        folded = fold(token)
        if not folded:
            return Form(token, Kind.MARK)
        if folded == NEEDS_REVIEW or (folded[0] == "[" and folded.lower() == UNTRANSCRIBED):
            return Form(token, Kind.UNTRANSCRIBED)
        form = self.markup.parse(folded)
        return form if form.text == token else form._replace(text=token)

    def learn(self, tokens: set[str]) -> None:
        for token in tokens - self._known:
            self.__missing__(token)

    def where(self, test: FormTest) -> set[str]:
        """The tokens parsed so far that pass `test`, which must be the same function on each call."""
        passed, tested = self._selections.get(test) or (set(), -1)
        if tested < len(self.parsed):
            passed.update([form.text for form in filter(test, self.parsed[max(tested, 0) :])])
            self._selections[test] = passed, len(self.parsed)
        return passed

    def of(self, tokens: Iterable[str]) -> list[Form]:
        return list(map(self.__getitem__, tokens))
