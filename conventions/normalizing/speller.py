"""Which words are not written as they are said, and how they are said among their neighbours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from conventions.extension.convention import Convention
from conventions.model.forms import Form, Kind
from conventions.model.markup import fold, has_other_script
from conventions.normalizing import numbers
from conventions.normalizing.numbers import Readings
from conventions.normalizing.numerals import Numerals, after_whole, inflected, is_price, without_oclock

NOTHING = Form("", Kind.MARK)
"""The neighbour of a word that has none."""

_NUMERAL = re.compile(r"[0-9¼-¾⅐-⅞²³₀-₉]|\.[a-z]{2}")
_NUMBER_WORDS = {
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
    *("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred", "thousand"),
}
_SINGULAR = ("1", "one", "a", "an", "per")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)


class Spelling(NamedTuple):
    readings: Readings
    """The usual one first."""
    after_next: Sequence[str] = ()
    """The readings of what is said only after the next word: `dollars` in `$5 million`."""


class Speller:
    """Spells out a convention's numerals, symbols and abbreviations, in English."""

    def __init__(self, convention: Convention) -> None:
        spoken = convention.definition.spoken
        self._lexicon = convention.lexicon
        self.abbreviations, self.symbols = spoken.abbreviations, spoken.symbols
        self._after_name, self._before_number = spoken.after_name, spoken.before_number
        self._keys: dict[str, list[str]] = {}
        for key in (*self._before_number, *self._after_name, *self.abbreviations):
            self._keys.setdefault(key.lower(), []).append(key)
        self.units = {key.upper(): "" for key in spoken.after_number} | dict(spoken.after_number)
        """Units after a number, and elsewhere fillers. In capitals they have no reading of their own."""
        self._numerals = Numerals(self.symbols, {**self.abbreviations, **spoken.after_number})
        self._spoken_symbols = frozenset(self.symbols) - {"&"}

    def concerns(self, word: str) -> bool:
        """A quick test that nearly all ordinary words fail."""
        return word.lower() in self._keys or (not word.isalpha() and self.is_numeral(word))

    def is_numeral(self, word: str) -> bool:
        """Whether the word holds digits or symbols that are said as words."""
        if _NUMERAL.search(word):
            # Letters and digits of other scripts show that the word is not English.
            return not has_other_script(word)
        if self._spoken_symbols.isdisjoint(word):
            return word in self.symbols
        # `%HESITATION` is a class of words, and `Ke$ha` a name.
        return not re.fullmatch(r"%\w[\w'-]*|\w+\$\w[\w'-]*", word) and not has_other_script(word)

    def is_abbreviation(self, form: Form, word: str) -> bool:
        """`Dr`, `Dr.` and `DR.` are. `HR.` is not, nor with no period is a word that the lexicon lists."""
        if word in self.abbreviations:
            return self._is_unlisted(form, word)
        return word.isupper() and word.title() in self.abbreviations and f"{word}." in form.text

    def as_unit(self, word: str, before: Form, form: Form) -> Readings:
        """The readings of `mm` in `9 mm` or `nine mm`. Empty where the word is no unit."""
        if word not in self.units or not (_adjoins(before, form) and ends_in_number(before.intended)):
            return []
        entry, number = self.units[word], before.intended
        said = inflected(entry or self.units.get(word.lower()) or word, number.lower() in _SINGULAR)
        # After a number in words, it may yet be a filler. After a price, `mm` is a million.
        is_sure = entry and number[-1].isdigit() and not is_price(number)
        return [*said, word] if is_sure else [word, *said]

    def spell(self, form: Form, word: str, before: Form = NOTHING, after: Form = NOTHING) -> Spelling:
        """The readings of a form's word, for which `concerns` holds."""
        if word.lower() in self._keys:
            return Spelling(self._abbreviation(form, word, before, after))
        following = after.intended.lower() if _adjoins(form, after) else ""
        if following and is_price(word):
            amount, currency = self._numerals.price(word)
            if following.partition("-")[0] in numbers.SCALES:
                return Spelling(amount, currency)
            if following in currency:
                return Spelling(amount)
        readings = self._numerals.readings(word)
        if following.replace(" ", "") in ("am", "pm"):
            readings = without_oclock(readings)
        if _adjoins(before, form) and before.intended.isdigit() and re.fullmatch(r"[1-7]/[2-8]|[¼-¾]", word):
            readings = after_whole(readings)
        if re.fullmatch(r"[12]?[1-9]|[123]0|31", word):
            readings = self._as_day(word, readings, before, after if following else NOTHING)
        return Spelling(list(dict.fromkeys(readings)))

    def _as_day(self, word: str, readings: Readings, before: Form, after: Form) -> Readings:
        day, month = numbers.ordinal(word)[0], before.intended
        if f"{month}." == before.text:
            month = self._before_number.get(month, "")
        elif not fold(before.text).endswith(month):
            month = ""
        if month.lower() in _MONTHS:
            days = [day, f"the {day}", day.replace(" ", "-")]
            # In lower case, `may` and `march` are more often verbs.
            return readings + days if month in ("may", "march") else days + readings
        if after.intended.lower() in _MONTHS:
            return [*readings, day, f"{day} of", f"the {day} of"]
        return readings

    def _abbreviation(self, form: Form, word: str, before: Form, after: Form) -> Readings:
        """The word as typed is among the readings, and first if it is probably no abbreviation."""
        one, counted = before.intended.lower() in _SINGULAR, before.intended[-1:].isdigit()
        keys = self._keys[word.lower()]
        key = word.lower() if counted and word.lower() in keys else word if word in keys else keys[0]
        tables = [self.abbreviations, self._after_name]
        is_place = _ends_name(before, form, after) and self._is_unlisted(form, word)
        if is_place:
            tables.reverse()
        entries = [table[each] for each in (key, *keys) for table in tables if each in table]
        readings = [reading for entry in entries for reading in inflected(entry, one)]
        if word in self._before_number and f"{word}." == form.text and after.text[:1].isdigit():
            readings = [self._before_number[word], word]
        elif not self.is_abbreviation(form, word) and not (is_place and word in self._after_name):
            readings.insert(0, word)
        return list(dict.fromkeys([*readings, word]))

    def needs_neighbours(self, form: Form, word: str) -> bool:
        if word.lower() not in self._keys:
            return is_price(word) or bool(re.fullmatch(r"\d\d?|\d\d?:00|\d/\d|[¼-¾]", word))
        if word in self._before_number and f"{word}." == form.text:
            return True
        return self.is_abbreviation(form, word) or (
            word in self._after_name and self._is_unlisted(form, word)
        )

    def _is_unlisted(self, form: Form, word: str) -> bool:
        return f"{word}." in form.text or not self._lexicon.vouches_for(word)


def ends_in_number(word: str) -> bool:
    """Whether the word is a number, in digits or in English, or ends in one."""
    return word[-1:].isdigit() or word.rpartition("-")[2].lower() in _NUMBER_WORDS


def _adjoins(first: Form, second: Form) -> bool:
    """Whether two whole words follow one another with no punctuation between."""
    return bool(first.intended and second.intended) and not (
        (first.punctuation and not fold(first.text).endswith(first.bare))
        or (second.punctuation and not fold(second.text).startswith(second.bare))
    )


def _ends_name(before: Form, form: Form, after: Form) -> bool:
    """Whether `St.` is as in `Main St. is` and `5th St.`, not as in `St. Louis` or `Visit St. Louis`."""
    name = before.intended
    if not name or not fold(before.text).endswith(name) or not (name[0].isupper() or name[0].isdigit()):
        return False
    return name[0].isdigit() or not after.intended[:1].isupper() or fold(form.text)[-1] in ",;?!"
