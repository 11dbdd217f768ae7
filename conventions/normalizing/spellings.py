"""The ways to write one piece of speech: spellings, compounds, contractions and the readings of numerals."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conventions.markup.lexicon import english
from conventions.normalizing.accents import told_apart_by_accents, unaccented
from conventions.normalizing.british import american
from conventions.normalizing.language import Language
from conventions.normalizing.notation import MARKS, is_fragment, spelling_of
from conventions.normalizing.numbers import LOOSE, NUMBER_WORDS, SCALES
from conventions.normalizing.style import Style
from conventions.normalizing.units import HYPHEN, WRITTEN, Shorthand, usual_words
from conventions.support.memo import Memo

# Joined to a neighbour, these make another word: `now here`, `a part`, `not able`, `the rapist`.
_NEVER_JOINED = """
    A AN THE I ME MY WE US HE HER HIS IT IS AM ARE BE DO AS AT TO OF FOR OR AND SO NO NOT NOW HERE MAY CAN ALL
""".split()  # noqa: SIM905
# These join, though they may be no words alone.
_PREFIXES = """
    ANTI BI BIO CO CYBER DE E ECO GEO INTER INTRA MACRO MEGA MICRO MID MINI MIS MULTI NEO NON PRE RE SEMI SUB
    TELE TRI UN X
""".split()  # noqa: SIM905
_CLITIC = re.compile(r"'(?:[DMST]|LL|RE|VE)|N'T")
# Persian puts this inside a compound, where others type a space or nothing.
_HALF_SPACE = "\N{ZERO WIDTH NON-JOINER}"
# What writers may leave out: the vowel points of Hebrew and Arabic, Arabic's stretching mark, and joiners.
_UNSAID = re.compile("[\u05b0-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u200c\u200d]")
_SAME_LETTERS = str.maketrans({"Œ": "OE", "œ": "oe", "〇": "零"})


class Saying(NamedTuple):
    """One way to say so many units."""

    letters: str
    keys: tuple[str, ...]
    """Its words, each in the spelling that all its variants share."""
    units: int = 1
    is_loose: bool = False
    text: str = ""


class Spellings:
    """Works out each distinct unit once."""

    def __init__(self, style: Style, language: Language, keeps_case: bool) -> None:
        self.language, self._keeps_case, self._apostrophe = language, keeps_case, style.apostrophe
        self._is_english = language.is_english
        self.flexible: set[str] = set()
        """The values of `shown` so far that may stand for other words."""
        self.opening_both: set[str] = set()
        """The words that start both spellings of a phrase, as `hundred` does with and without `and`."""
        self.shown = Memo(self._shown)
        """For each unit, its word as it is scored. A `Shorthand` stays whole."""
        self.words = Memo[str, str](lambda unit: self.upper(usual_words(unit)))
        """For each unit, its usual words, with spaces between."""
        self.readings = Memo(self._readings)
        self.initials = Memo(self._initials)
        """For each value of `shown`, the letters with which it may be said to start."""
        self._keys = Memo(self._key)
        self._aliases: dict[str, str] = {}
        self._phrases: dict[str, list[tuple[tuple[str, ...], Saying]]] = {}
        self._in_phrases: set[str] = set()
        self.contractions: dict[str, list[str]] = {}
        """The full forms of each contraction, or of each ending such as `-'LL`."""
        if language.is_english or not language.is_guess:
            self._learn(style)

    def _learn(self, style: Style) -> None:
        groups = [[self.upper(each).split() for each in group.split("/")] for group in style.same]
        if self._is_english:
            for scale in SCALES:
                groups.append([["ONE", scale.upper()], ["A", scale.upper()]])
            pairs = ((scale.upper(), word.upper()) for scale in SCALES[:2] for word in NUMBER_WORDS)
            groups += ([[scale, word], [scale, "AND", word]] for scale, word in pairs)
        for usual, *others in groups:
            for words in others:
                if len(usual) == len(words) == 1:
                    self._aliases[words[0]] = usual[0]
                else:
                    reading = Saying("".join(usual), tuple(usual), len(words))
                    self._phrases.setdefault(words[0], []).append((tuple(words), reading))
                    if reading.letters != "".join(words):
                        self._in_phrases.add(words[0] if "AND" in words else max(usual + words, key=len))
                    if usual[0] == words[0]:
                        self.opening_both.add(usual[0])
        for short, whole in style.contractions.items():
            self.contractions[self.upper(short)] = [self.upper(each).strip() for each in whole.split("/")]

    def upper(self, text: str) -> str:
        if self._keeps_case:
            return text
        if "ı" in text and self.language.upper("i") == "I":
            # Only Turkish has capitals that tell `sır` from `sir`.
            return "ı".join(map(str.upper, text.split("ı")))
        return self.language.upper(text)

    def _shown(self, unit: str) -> str:
        if unit[0] == WRITTEN:
            self.flexible.add(unit)
            return unit
        word = self.upper(unit.removesuffix(HYPHEN))
        key = self._keys[word]
        is_variant = key != word and key != spelling_of(word)
        if is_variant or key in self._in_phrases or (self.contractions and self.full_forms(key)):
            self.flexible.add(word)
        return word

    def _key(self, word: str) -> str:
        """The spelling that a word shares with its variants."""
        if not word.isalpha():
            word = spelling_of(word).replace(self._apostrophe or "'", "'")
            word = word.strip("-") if is_fragment(word) else word
        if not word.isascii():
            word = _UNSAID.sub("", unicodedata.normalize("NFKC", word)).translate(_SAME_LETTERS)
        if not self._is_english or self._keeps_case:
            return self._aliases.get(word, word)
        word = unaccented(word)
        if not word.isalpha() and not _CLITIC.fullmatch(word):
            # The apostrophes of `'cause` and `goin'` are optional, and that of `kids'` is not.
            word = re.sub(r"^'(?=.)|(?<=[^S])'$", "", word).replace("&", "AND")
        stem, apostrophe, ending = word.partition("'")
        stem = american(stem.lower()).upper() if stem.isascii() else stem
        return self._aliases.get(stem, stem) + apostrophe + ending

    def full_forms(self, key: str) -> list[str]:
        """The words that a contraction may stand for."""
        if not (table := self.contractions):
            return []
        forms = list(table.get(key, ()))
        for ending in _CLITIC.findall(key)[-1:] if "'" in key[1:] else ():
            if key.endswith(ending):
                stem = key.removesuffix(ending)
                stems = [stem, *self.full_forms(stem)]
                forms += (f"{each} {whole}" for each in stems for whole in table.get(f"-{ending}", ()))
        return forms

    def _readings(self, shown: str) -> list[Saying]:
        """The usual one first."""
        if shown in MARKS:
            return []
        if shown[0] == WRITTEN:
            _, usual, others = Shorthand.unpacked(shown)
            texts = self.upper("\n".join([usual.replace(LOOSE, "").replace(HYPHEN, ""), *others])).split("\n")
            texts += [text.replace(" OH ", " O ") for text in texts if " OH " in text]
        else:
            texts = [shown, *self.full_forms(self._keys[shown])]
        found: dict[str, Saying] = {}
        for text in texts:
            plain = text.replace(LOOSE, "")
            keys = tuple(map(self._keys.__getitem__, plain.split()))
            letters = "".join(keys)
            if letters and (letters not in found or found[letters].is_loose):
                found[letters] = Saying(letters, keys, 1, LOOSE in text, plain)
        return list(found.values())

    def _initials(self, shown: str) -> frozenset[str]:
        readings = self.readings[shown]
        phrases = self._phrases.get(readings[0].letters, ()) if readings else ()
        return frozenset(each.letters[0] for each in (*readings, *(each for _, each in phrases)))

    def readings_at(self, shown: Sequence[str], index: int) -> list[Saying]:
        """Those of one unit, and of any phrase that starts with it."""
        readings = self.readings[shown[index]]
        if not readings or not (phrases := self._phrases.get(readings[0].letters)):
            return readings
        ahead = tuple(map(self._keys.__getitem__, shown[index : index + max(4, len(phrases[0][0]))]))
        return readings + [each for words, each in phrases if ahead[: len(words)] == words]

    def needs_accents(self, unit: str, pair: Sequence[Sequence[str]]) -> bool:
        """Whether a word is another without them, as `año` is, in a pair that shows no sign of English."""
        if unit.isascii() or not (self._is_english and self.language.is_guess and unit.islower()):
            return False
        # Short words of other languages are in the English list too.
        words = (self._keys[self.shown[each]] for side in pair for each in side if len(each) > 3)
        if unit in english() or any(map(english().__contains__, words)):
            return False
        return self.shown[unit] in told_apart_by_accents()

    def differ_only_in_spacing(self, one: Sequence[str], other: Sequence[str], units: Sequence[str]) -> bool:
        """Given two runs of keys with the same letters, and the units of both."""
        if one == other:
            return True
        has_hyphen = any(unit[-1] == HYPHEN or _HALF_SPACE in unit for unit in units)
        has_capitals = any(len(unit) > 1 and unit.isupper() for unit in units)
        for whole, pieces in _between_shared_spaces(one, other):
            if len(whole) > 1:
                return False
            if len(pieces) == 1 or has_hyphen or _CLITIC.fullmatch(pieces[-1]):
                continue
            if all(len(piece.removesuffix("'S")) == 1 for piece in pieces):
                # `w h o` is `WHO`, but `c a t` is not `cat`.
                is_word = len(pieces) > 2 and re.search("[AEIOU]", whole[0]) and whole[0] in english()
                if is_word and not has_capitals:
                    return False
            elif not self._is_compound(whole[0], pieces, units):
                return False
        return True

    def _is_compound(self, whole: str, pieces: Sequence[str], units: Sequence[str]) -> bool:
        if not self._is_english:
            # Many languages write numbers as one word. Other spaces tell words apart: `si no`, `sino`.
            return any(unit[0] == WRITTEN for unit in units) or "'" in pieces[0][-1] + pieces[1][0]
        if whole not in english():
            return True
        if pieces[0] == "IN" or any(piece in _NEVER_JOINED for piece in pieces):
            return False
        words = pieces[1:] if pieces[0] in _PREFIXES else pieces
        return all(len(word) > 1 and word in english() for word in words)


def _between_shared_spaces(one: Sequence[str], other: Sequence[str]) -> Iterator[list[list[str]]]:
    """The words of each run from one space that both have to the next, the fewer first."""
    rests, runs, lengths = (iter(one), iter(other)), [list[str](), list[str]()], [0, 0]
    while word := next(rests[side := lengths[1] < lengths[0]], ""):
        runs[side].append(word)
        lengths[side] += len(word)
        if lengths[0] == lengths[1]:
            yield sorted(runs, key=len)
            runs = [[], []]
