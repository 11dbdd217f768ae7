"""Whether the words in a pair of brackets name an event, as in `[door slams]`, or may be speech."""

import re
from collections.abc import Callable
from typing import NamedTuple

WORDS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_ENDING = re.compile(r"(?:e?s|ed|ing)$")
# Such as `SPEAKER_00`, `L2`, `/UNSURE` and `event type="x"`.
_CODE = re.compile(r'(?!\d)[*+&%<]?[^\W_]*[_\d][\w-]*[>/]?|/\S*|\S*/|\|\S*|.*=".*')
_LINKING_WORDS = frozenset(("a", "an", "the", "and", "or", "of", "in", "with", "for", "as", "like"))


class EventNames(NamedTuple):
    sounds: frozenset[str]
    speech: frozenset[str]
    is_english: Callable[[str], bool]

    def fits_tag(self, inside: str, is_angled: bool, is_glued: bool) -> bool:
        """For square and angle brackets, which hold events more often than not."""
        words = WORDS.findall(inside.lower())
        if not words:
            # `[2]` counts something, and `[1990]` was said.
            return not re.fullmatch(r"\d{3,}", inside)
        if _CODE.fullmatch(inside) or (is_angled and len(inside) == 1):
            return True
        if self._holds_speech(words):
            return False
        if len(words) > 3 or "the" in words:
            # `[knock on the door]` and `[the crowd cheers]`, but not `[turn off the phone]`.
            return self._is_sound(words[0]) or any(map(self._is_inflected_sound, words))
        if any(map(self._is_sound, words)):
            return True
        if not re.fullmatch(r"[\w-]+", inside):
            return False
        if is_angled:
            return inside.isupper() or not is_glued
        return not is_glued and self._is_abbreviation(inside)

    def fits_aside(self, aside: str) -> bool:
        """For other marks. `(laughs loudly)`, `(upbeat music)` and `{NS}` do; `(music industry)` does not."""
        words = WORDS.findall(aside.lower())
        if not words or self._holds_speech(words) or words[0] in _LINKING_WORDS:
            return False
        is_code = aside[0] in "{+" and self._is_abbreviation(aside.strip("{}+"))
        return is_code or self._is_inflected_sound(words[0]) or self._is_sound(words[-1])

    def _holds_speech(self, words: list[str]) -> bool:
        return any(word in self.speech or ("'" in word and not word.endswith("'s")) for word in words)

    def _is_sound(self, word: str) -> bool:
        stem = _ENDING.sub("", word)
        undoubled = stem[:-1] if stem[-1:] == stem[-2:-1] else stem
        return not self.sounds.isdisjoint((word, word.removesuffix("s"), stem, f"{stem}e", undoubled))

    def _is_inflected_sound(self, word: str) -> bool:
        return bool(_ENDING.search(word)) and self._is_sound(word)

    def _is_abbreviation(self, text: str) -> bool:
        is_capitals = re.fullmatch("[A-Z_]+", text)
        return bool(is_capitals) and not (re.search("[AEIOU]", text) and self.is_english(text))
