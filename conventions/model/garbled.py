"""Garbled text: UTF-8 that was read in another encoding, so that `café` shows as `cafÃ©`."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from conventions.model.source import Source, Span
from conventions.model.tier import Tier

# What cp1252 and Latin-1 make of the bytes that follow a character's first in UTF-8.
_LATER = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# No real word has these, and ftfy misses some: `baÅŸka`, `MÃ¥nad`, or `voilÃ` without its no-break space.
_SURE = rf"(?<=[a-z])(?:[Â-Å]{_LATER}|Ã(?!\w))|â€|Ã[¡-¬¯±-º¼-¿]|(?:[Â-Þ]{_LATER}){{3}}"
# One class opens it, so that a search skips all other characters quickly.
_SUSPECT = rf"[Â-ô](?:(?<=[Â-Þ]){_LATER}|(?<=[à-ô]){_LATER}{{2}}|(?<=[a-z]Ã)(?!\w)|(?<=â)€)"
# The end of a word in capitals, and its punctuation: `AMANHÃ…`, `“IRMÃ”`.
_CAPITALS = r"(?<=[A-ZÇ])(?:[Â-Þ][…”’»›–—®™°](?!\w)|[Æ-Þ][”’])|(?<=[A-ZÇ]{2})[Ã-Þ][\xa0—]"
_WORD = r"[^ \t\r\n]+"
_LONGEST_SHOWN = 40

# Compiled on first use, since most transcripts are ASCII.
_compiled = cache(re.compile)


class Garbled(NamedTuple):
    characters: Span
    word: str
    problem: str
    """What it shows, what was probably meant, and what to do."""


def garbled_words(text: str, is_listed: Callable[[str], bool], wrong_encoding: str = "") -> Iterator[Garbled]:
    """The garbled words of a text, but for those that the user's lexicon lists.

    `wrong_encoding` is the one in which a UTF-8 file was read, if that is known to have happened.
    """
    if text.isascii() or not (wrong_encoding or _compiled(_SUSPECT).search(text)):
        return
    for found in _compiled(_WORD).finditer(text):
        word = found[0]
        if not word.isascii() and (problem := _problem(word, wrong_encoding)) and not is_listed(word):
            yield Garbled(found.span(), word, problem)


def garbled_in(tier: Tier, is_listed: Callable[[str], bool]) -> Iterator[tuple[int, Garbled]]:
    """The garbled words of a tier, each with its utterance's index."""
    if tier.all_text.isascii():
        return
    encoding = misread_as(tier.source)
    if encoding or _compiled(_SUSPECT).search(tier.all_text):
        for index, text in enumerate(tier.texts):
            yield from ((index, each) for each in garbled_words(text, is_listed, encoding))


@lru_cache(maxsize=1)
def misread_as(source: Source) -> str:
    """The encoding that a file was read in, if its bytes are UTF-8. Other text hardly ever is."""
    if source.encoding.startswith("utf") or source.text.isascii():
        return ""
    try:
        return "" if source.text.encode(source.encoding).decode().isascii() else source.encoding
    except UnicodeError:
        return ""


@lru_cache(maxsize=4096)
def _problem(word: str, wrong_encoding: str) -> str:
    shown = word[:_LONGEST_SHOWN].strip()
    if wrong_encoding:
        cause = f"this file is UTF-8, not {wrong_encoding}"
        return f"`{shown}` is garbled: {cause}; read it with --encoding utf-8, and save any others as UTF-8"
    rest = _compiled(_CAPITALS).sub("", word)
    if not _compiled(_SUSPECT).search(rest):
        return ""
    from ftfy import fix_encoding
    from ftfy.badness import is_bad

    if not (_compiled(_SURE).search(rest) or is_bad(f" {rest}")):
        return ""
    meant = fix_encoding(f"{word[:_LONGEST_SHOWN]} ").strip()
    hint = f", probably from `{meant}`" if meant != shown else ""
    return f"`{shown}` is garbled{hint}: UTF-8 was read as cp1252 and saved so; restore the original text"
