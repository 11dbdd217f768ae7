"""Accents, which English may leave out, and which in other languages tell words apart."""

import re
import unicodedata
from functools import cache

from conventions.support.cache import cached, installation

_UNDECOMPOSED = str.maketrans({"Æ": "AE", "Ø": "O", "Ł": "L"})
_LISTED_LANGUAGES = "de", "es", "fr", "it", "pt"


def unaccented(word: str) -> str:
    """For a word in capitals. Only Latin letters change."""
    if word.isascii() or re.search("[^\0-\u024f\u1e00-\u1eff]", word):
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)).translate(_UNDECOMPOSED)


@cache
def told_apart_by_accents() -> frozenset[str]:
    """In capitals, the words that without their accents are other words of the same language."""

    def build() -> bytes:
        from spellchecker import SpellChecker

        lists = (set(map(str.upper, SpellChecker(language=code))) for code in _LISTED_LANGUAGES)
        found = (word for words in lists for word in words if word != unaccented(word) in words)
        return "\n".join(sorted(found)).encode()

    return frozenset(cached("accents", installation("spellchecker").encode(), build).decode().split("\n"))
