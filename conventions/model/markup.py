"""A markup splits text into tokens and says what each means. A table remembers the answers."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable
from typing import ClassVar

from conventions.model.entities import without_entities
from conventions.model.forms import Form, FormTest, Kind, completed, join_forms
from conventions.support import limits

PLAIN_CHARACTERS = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"}
"""What word processors put in place of plain characters."""
WINDOWS_CHARACTERS = {
    chr(byte): meant for byte in range(0x80, 0xA0) if (meant := bytes([byte]).decode("cp1252", "ignore"))
}
"""The control characters that Latin-1 makes of Windows' quotes, dashes and letters such as `œ`."""

# The joiners of Persian and the Indic scripts, Mongolian's vowel separator, the number and abbreviation
# signs of Arabic, Syriac and Kaithi, and the layout of hieroglyphs and Duployan shorthand.
_SPELLING = (
    "[\u200c\u200d\u180e\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2"
    "\U000110bd\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3]"
)
# Between two pictures, or alone, a joiner would pass for a word.
_STRAY_JOINERS = r"(?<![^\x00-@\u2010-\u2bff\ufe0f\U0001f000-\U0001faff])[\u200c\u200d]++(?!\w)"
_OTHER_SCRIPT = r"(?=\w)[^\x00-\u024f\u02bc\u03bc\u1e00-\u1eff₀-₉⅐-⅞]"
_AS_MEANT = str.maketrans(WINDOWS_CHARACTERS | {"\x85": " ", "\u200b": " "})
_SPACE = Form(" ", Kind.MARK)


class Markup:
    """Splits a text into tokens, and says what each means."""

    plugin_kind: ClassVar[str] = "markup"
    name: ClassVar[str]
    joiners: ClassVar[str] = ""
    """If set, `split` treats a text with none of these characters as `str.split` does. Only for speed."""
    unsaid_marks: ClassVar[tuple[str, str] | None] = None
    """What stands before and after a partial word's unsaid ending, so that editors can complete it."""
    has_span_rules: bool = False
    """Whether rules of its own pair its spans, so that `unbalanced-tag` leaves them alone."""
    fragments_match_words: bool = False
    """Whether, in scoring, a reference's `th-` stands for any word that begins so."""
    letters: str = ""
    """Characters that are letters in its words, so that `fold` and the rules leave them as typed."""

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


def fold(token: str, letters: str = "") -> str:
    """The token without differences that no reader sees: composition, curly quotes, invisible characters.

    An HTML entity is the character that it stands for, and a zero-width space is a space. `letters` stay.
    """
    if token.isascii() and token.isprintable() and "&" not in token:
        return token
    text = without_entities(token).translate(_AS_MEANT)
    plain = PLAIN_CHARACTERS | {letter: letter for letter in letters} if letters else PLAIN_CHARACTERS
    visible = "".join(
        " " if character.isspace() else plain.get(character, character)
        for character in text
        if character.isspace() or not is_invisible(character)
    )
    if "\u200d" in visible or "\u200c" in visible:
        visible = re.sub(_STRAY_JOINERS, "", visible)
    return unicodedata.normalize("NFC", visible).strip()


def is_invisible(character: str) -> bool:
    """Whether it is a control or format character that is no part of any script's spelling."""
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") and not re.match(_SPELLING, character)


def may_be_spelling(character: str) -> bool:
    """Whether a fix must keep it: it cannot be seen, or is typed for a glottal stop, as in `Hawai‘i`."""
    return character in "‘ʼ´" or not (character.isprintable() or character in "\t\r\n")


def has_other_script(text: str) -> bool:
    """Whether the text has letters or digits that no language in the Latin alphabet uses."""
    return not text.isascii() and bool(re.search(_OTHER_SCRIPT, text))


class FormTable(dict[str, Form]):
    """The form of each token. Each distinct token is parsed once, on first use."""

    def __init__(self, markup: Markup, placeholders: Container[str] = ()) -> None:
        """`placeholders` stand for untranscribed speech. One in brackets may be typed in any case."""
        super().__init__()
        self.markup, self._placeholders = markup, placeholders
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
        folded = fold(token, self.markup.letters)
        if not folded:
            return Form(token, Kind.MARK)
        if (folded.lower() if folded[0] == "[" else folded) in self._placeholders:
            return Form(token, Kind.UNTRANSCRIBED)
        if folded != token and " " in folded and len(pieces := self.split(folded)) > 1:
            # A zero-width space or `&nbsp;` parts two words, though the text was not split there.
            whole = join_forms([form for piece in pieces for form in (_SPACE, self._parse(piece))][1:])
            return whole._replace(text=token)
        form = self.markup.parse(folded)
        if not (form.intended and form.spoken):
            form = completed(form)
        return form if form.text == token else form._replace(text=token)

    def learn(self, tokens: set[str]) -> None:
        for token in tokens - self._known:
            self.__missing__(token)

    def where(self, test: FormTest) -> set[str]:
        """The tokens parsed so far that pass `test`, which must be the same function on each call."""
        passed, tested = self._selections.get(test) or (set(), 0)
        if tested < len(self.parsed):
            passed.update([form.text for form in filter(test, self.parsed[tested:])])
            self._selections[test] = passed, len(self.parsed)
        return passed

    def of(self, tokens: Iterable[str]) -> list[Form]:
        return list(map(self.__getitem__, tokens))
