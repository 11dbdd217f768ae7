"""Word lists: the user's own, and the English one that stands in for them."""

import marshal
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase
from unicodedata import normalize

from conventions.io.decoding import load_source
from conventions.model.markup import fold
from conventions.support.cache import cached, installation
from conventions.support.errors import ReadError
from conventions.support.inputs import add_inputs

# Part of each cache key: raise it when the index of the same file would come out differently.
_INDEX_VERSION = b"3"
_CLITICS = ("", "s", "d", "ll", "re", "ve")
_PREFIXES = ("anti", "non", "over", "pre", "re", "semi", "un")
_WRONG_PLURALS = ("ys", "xs", "ss", "chs", "shs")
_COMMENT_MARKS = ("#", ";;")
_HEAD = 3

_Index = dict[str, str]
"""By their first `_HEAD` letters, sorted rows of `<line feed>word<tab>` or `<line feed>word<tab>Word`.

A few thousand strings load many times faster than a set of all the words, and are nearly as quick to search.
"""


class Lexicon:
    """Answers whether a word is listed, and how it is capitalized. Files are read on first use."""

    def __init__(
        self, files: Sequence[Path] = (), words: Sequence[str] = (), encoding: str = "utf-8"
    ) -> None:
        self.files, self._words, self._encoding = files, words, encoding
        self._keys = cache(self._keys_with)
        add_inputs(files)

    def __contains__(self, word: str) -> bool:
        key = word.lower()
        return f"\n{key}\t" in self._index.get(key[:_HEAD], "")

    def name_spelling(self, word: str) -> str:
        """For a word in lower case that is listed only with capitals, that spelling. Otherwise empty."""
        if f"\n{word}\t\n" in self._index.get(word[:_HEAD], ""):
            return ""
        spellings = self.spellings(word)
        return spellings[0] if spellings and word not in spellings else ""

    def vouches_for(self, word: str) -> bool:
        """Whether the user lists the word. The English list holds too many odd entries to settle a doubt."""
        return word in self if self.files else word in self._words

    def covers(self, word: str) -> bool:
        """Whether the word is listed. The English list also covers its words' compounds and other forms."""
        if word in self:
            return True
        if self.files:
            return False
        stem, apostrophe, ending = word.rpartition("'")
        if apostrophe and stem and ending.lower() in _CLITICS:
            return self.covers(stem)
        if len(word) > 7 and any(word.removeprefix(prefix) in self for prefix in _PREFIXES):
            return True
        if word.endswith("s") and not word.endswith(_WRONG_PLURALS) and f"{word[:-1]}'s" in self:
            return True
        return "-" in word and all(part in self or len(part) < 3 for part in word.split("-"))

    def spellings(self, word: str) -> list[str]:
        """The listed spellings of a word, in any case. A list in one case throughout gives lower case."""
        key = word.lower()
        _, *rows = self._index.get(key[:_HEAD], "").split(f"\n{key}\t")
        return [row.partition("\n")[0] or key for row in rows]

    def starting_with(self, beginning: str) -> list[str]:
        return [spelling or key for key, spelling in self._rows_from(beginning.lower())]

    def _rows_from(self, start: str) -> list[list[str]]:
        """Each word that begins so, with its spelling if that has capitals."""
        index = self._index
        heads = [start[:_HEAD]] if start[_HEAD - 1 :] else sorted(h for h in index if h.startswith(start))
        rows = "".join(index.get(head, "") for head in heads).split("\n")
        return [row.split("\t") for row in rows if row and row.startswith(start)]

    @cached_property
    def records_case(self) -> bool:
        """Whether names have their capitals here, so that a word listed without one is no name."""
        rows = "".join(self._index.values()) + "\n" if self.files else ""
        words = rows.count("\t")
        return words - rows.count("\t\n") > words / 100

    def nearest(self, word: str, most: int = 3) -> list[str]:
        """The listed words that are the fewest keystrokes from `word`."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA, JaroWinkler

        key = word.lower()
        furthest = 1 if len(key) < 5 else 2
        # All the list costs twenty times as much to search, so a slip at the start must be the only one.
        same_initial = self._keys(key[:1])
        other_initial = {key[1:], key[1:2] + key[:1] + key[2:]}
        other_initial.update(letter + rest for letter in ascii_lowercase for rest in (key, key[1:]))
        near = process.extract(key, same_initial, scorer=OSA.distance, score_cutoff=furthest, limit=None)
        best = {found for found, distance, _ in near if distance == near[0][1]}
        best = best or set(filter(self.__contains__, other_initial))
        ranked = sorted(best, key=lambda found: (-JaroWinkler.similarity(key, found), found))
        return [self.spellings(found)[0] for found in ranked[:most]]

    def _keys_with(self, initial: str) -> list[str]:
        return [key for key, _ in self._rows_from(initial) if not key.endswith(("-", "]", "}"))]

    @cached_property
    def _index(self) -> _Index:
        index, *others = [self._file_index(path) for path in self.files] or [_english_index().copy()]
        for other in (*others, _index_of(map(fold, self._words))):
            for head, rows in other.items():
                index[head] = "\n".join(sorted({*(index.get(head, "") + rows).split("\n")}))
        return index

    def _file_index(self, path: Path) -> _Index:
        source = load_source(path, self._encoding)

        def words() -> Iterable[str]:
            listed = list(filter(None, map(_headword, source.lines)))
            if not listed:
                raise ReadError(path, "this lexicon lists no word")
            return listed if _has_lower_case(listed) else map(str.lower, listed)

        return _cached_index("lexicon", source.text, words)


@cache
def english() -> Lexicon:
    return Lexicon()


def _headword(line: str) -> str:
    """The word of a line in a word list or pronouncing dictionary: `READ(2)  R EH D` gives `READ`."""
    fields = line.split(None, 1)
    if not fields or fields[0].startswith(_COMMENT_MARKS) or fields[0].endswith(":"):
        return ""
    word = fold(fields[0]).rstrip(",;").strip('"')
    stem, _, number = word.removesuffix(")").rpartition("(")
    return stem if stem and number.isdigit() else word


def _has_lower_case(words: Sequence[str]) -> bool:
    # A dictionary in capitals may still have a few entries such as `<unk>`.
    return sum(map(str.isupper, words)) < 0.9 * len(words)


def _index_of(words: Iterable[str]) -> _Index:
    rows = sorted({(word.lower(), "" if word == word.lower() else word) for word in words})
    by_head = groupby(rows, lambda row: row[0][:_HEAD])
    return {head: "".join(f"\n{key}\t{spelling}" for key, spelling in same) for head, same in by_head}


def _cached_index(kind: str, key: str, words: Callable[[], Iterable[str]]) -> _Index:
    stored = cached(kind, _INDEX_VERSION + key.encode(), lambda: marshal.dumps(_index_of(words())))
    index: _Index = marshal.loads(stored)
    return index


@cache
def _english_index() -> _Index:
    def words() -> list[str]:
        from spellchecker import SpellChecker

        listed = list(SpellChecker(language="en"))
        return listed + [normalize("NFD", word).encode("ascii", "ignore").decode() for word in listed]

    return _cached_index("english", installation("spellchecker"), words)
