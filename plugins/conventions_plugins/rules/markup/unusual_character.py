import re
from functools import cached_property
from unicodedata import category, name

from conventions.api import Document, DocumentRule, Flag, Flags, option, safe, unsafe
from conventions.model.findings import Replace
from conventions.model.markup import PLAIN_CHARACTERS, WINDOWS_CHARACTERS, has_other_script, is_invisible

# Unicode gives control characters aliases, which `unicodedata.name` does not return.
_CONTROLS = {
    "\a": "BELL",
    "\b": "BACKSPACE",
    "\v": "VERTICAL TAB",
    "\f": "FORM FEED",
    "\x1a": "SUBSTITUTE",
    "\x1b": "ESCAPE",
    "\x7f": "DELETE",
    "\x85": "NEXT LINE",
}
_ORDINARY = b"\t\r\n" + bytes(range(0x20, 0x7F))
_LOST = "\ufffd"
_NO_BREAK_SPACE, _SOFT_HYPHEN, _BYTE_ORDER_MARK, _ZERO_WIDTH_SPACE = "\xa0", "\xad", "\ufeff", "\u200b"
_FIXED_SPACES = "\xa0\u2007\u2009\u202f"
_LOOKALIKE_APOSTROPHES = "‘ʼ´"
# At a word's edge these mean nothing.
_IDLE = "\a\x1a\x7f\u2060" + _SOFT_HYPHEN + _BYTE_ORDER_MARK + _ZERO_WIDTH_SPACE
_FLAG = "\N{WAVING BLACK FLAG}"

# These are compiled only if there is such a character. Most are matched at its own place.
_TYPESET_SPACE = r"(?<=\d).\d{3}(?!\d)|.[?!:;»›%€]|(?<=[«‹])."
_CONTRACTION = r"(?<=[A-Za-z]).(?i:[dmst]|ll|re|ve)\b"
_BETWEEN_VOWELS = r"(?i)(?<=[aeiouāēīōū]).[aeiouāēīōū]"
_INSIDE_WORD = r"(?<=\w).\w"
_AFTER_WORD = r"(?<=[^\s\u2010\u2011-]).(?![\u2010\u2011-])"
_IDLE_AT_EDGE = rf"(?<![^ \t\r\n])[{_IDLE}]++|(?<![{_IDLE}])[{_IDLE}]++(?![^ \t\r\n])"
# Without them, `5 000` is one number and `5 Dr` an address.
_PARTING = rf"(?<=\d)[\s{_IDLE}]++(?=\d)|(?<=[^\s{_IDLE}])[{_IDLE}]*+\s++[{_IDLE}]++\s[\s{_IDLE}]*+(?=.)"
_IN_TAG = r"[<\[({/&@]\S*$"
_LONGEST_TAG = 50


class UnusualCharacter(DocumentRule):
    """Finds curly quotes, unusual spaces, and invisible or control characters.

    Word processors put them in. They look like the plain ones, or like nothing, but make a different
    word for every program that reads the transcript.

    Those that are part of a language's spelling pass: the joiners, direction marks and spaces of other
    scripts, and the no-break spaces of French and of long numbers. A fix is unsafe wherever the character
    could be a letter, as in `Hawai‘i`, or could part two words. A control character that may be another
    program's markup has no fix.

    Bad:
        we’re late

    Good:
        we're late
        a café
    """

    allowed = option("", "Characters that this rule leaves alone.")

    def check_document(self, document: Document) -> Flags:
        others = document.all_text.encode(errors="surrogatepass").translate(None, _ORDINARY)
        allowed = self.allowed + self.convention.forms.markup.letters
        unusual = set(filter(_is_unusual, set(others.decode(errors="surrogatepass")).difference(allowed)))
        for utterance in document if unusual else ():
            if unusual.isdisjoint(utterance.text):
                continue
            text = _Surroundings(utterance.text)
            for at, character in enumerate(utterance.text):
                if character in unusual and not text.is_spelling(at):
                    called = name(character, _CONTROLS.get(character, "control character"))
                    message = f"unusual character U+{ord(character):04X} {called}"
                    yield Flag(message, text.fix(at), utterance=utterance, characters=(at, at + 1))


def _is_unusual(character: str) -> bool:
    is_blank = character.isspace() or is_invisible(character)
    return is_blank or character in PLAIN_CHARACTERS or character == _LOST


class _Surroundings:
    """An utterance's text, which tells what an unusual character in it is for."""

    def __init__(self, text: str) -> None:
        self._text, self._is_latin = text, not has_other_script(text)
        self._has_flag, self._has_single_quote = _FLAG in text, "‘" in text
        # Beside French or German quotation marks, the curly ones are that language's own.
        self._is_english = self._is_latin and "„" not in text and "«" not in text

    def is_spelling(self, offset: int) -> bool:
        character = self._text[offset]
        if character == "ʼ":
            # Unicode's letter apostrophe, as in Ukrainian and Navajo.
            return not self._is_at(_CONTRACTION, offset)
        if character in _FIXED_SPACES and self._is_at(_TYPESET_SPACE, offset):
            return True
        if "\U000e0020" <= character <= "\U000e007f":
            # They spell the region of a flag, such as Scotland's.
            return self._has_flag
        if self._is_latin or character in (_NO_BREAK_SPACE, _SOFT_HYPHEN, _BYTE_ORDER_MARK):
            return False
        return category(character) in ("Cf", "Zs")

    def fix(self, offset: int) -> Replace | None:
        character = self._text[offset]
        if character in PLAIN_CHARACTERS:
            return (safe if self._is_punctuation(offset) else unsafe)(PLAIN_CHARACTERS[character])
        if character == _LOST or (character < " " and character not in _CONTROLS):
            # CHAT puts U+0015 round its times, which would become words without it.
            return None
        if character.isspace():
            # U+0085 may be a Windows ellipsis, and U+202F binds a suffix.
            return (safe if self._is_latin and character not in "\x85\u202f" else unsafe)(" ")
        if character in WINDOWS_CHARACTERS:
            return unsafe(WINDOWS_CHARACTERS[character])
        if offset in self._idle_at_edges:
            return safe("")
        if character == _ZERO_WIDTH_SPACE:
            return unsafe(" ")
        is_hyphenation = character == _SOFT_HYPHEN and self._is_latin and self._is_at(_INSIDE_WORD, offset)
        is_in_tag = re.search(_IN_TAG, self._text[max(offset - _LONGEST_TAG, 0) : offset])
        return (safe if is_hyphenation and not is_in_tag else unsafe)("")

    @cached_property
    def _idle_at_edges(self) -> set[int]:
        at_edges, parting = (
            {offset for run in re.finditer(pattern, self._text) for offset in range(*run.span())}
            for pattern in (_IDLE_AT_EDGE, _PARTING)
        )
        return at_edges - parting

    def _is_at(self, pattern: str, offset: int) -> bool:
        return bool(re.compile(pattern).match(self._text, offset))

    def _is_punctuation(self, offset: int) -> bool:
        """Whether a curly quote or a hyphen is surely no more than the plain one."""
        character = self._text[offset]
        if character in "“”":
            return self._is_english
        if character in "’" + _LOOKALIKE_APOSTROPHES and self._is_at(_CONTRACTION, offset):
            return True
        if character == "’":
            # It may be a glottal stop, or close a quotation whose opening stays.
            is_in_doubt = self._has_single_quote or self._is_at(_BETWEEN_VOWELS, offset)
            return self._is_english and not is_in_doubt
        if PLAIN_CHARACTERS[character] == "-" and not self._is_at(_AFTER_WORD, offset):
            # The plain one makes an ending of `S -er`, and a dash of `so--`.
            return False
        return self._is_latin and character not in _LOOKALIKE_APOSTROPHES
