"""Which words are not written as they are said, and how they are said among their neighbours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from conventions.extension.convention import Convention
from conventions.model.forms import Form, Kind
from conventions.model.markup import fold, has_other_script
from conventions.normalizing import numbers
from conventions.normalizing.dates import MONTHS
from conventions.normalizing.language import ASSUMED, Language
from conventions.normalizing.numbers import NUMBER_WORDS, Readings, combined, loosely, unmarked
from conventions.normalizing.numerals import (
    Numerals,
    after_whole,
    inflected,
    is_price,
    price_scale,
    without_oclock,
)
from conventions.normalizing.other_languages import ForeignNumerals

NOTHING = Form("", Kind.MARK)
"""The neighbour of a word that has none."""

_NUMERAL = re.compile(r"[0-9¼-¾⅐-⅞²³₀-₉]|\.[a-z]{2}")
_SINGULAR = ("1", "one", "a", "an", "per")
_DAY = re.compile(r"(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?")
_FIRST_GROUP = re.compile(r"[^\w\s]{0,2}[1-9]\d{0,2}")
_LATER_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?[^\w\s]*")
_ROMAN = re.compile(r"(?=..)X{0,3}(?:IX|IV|V?I{0,3})|x?v?iii?")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
COMPARISONS = {
    "<": ["less than", "under", "is less than"],
    ">": ["greater than", "more than", "over", "is greater than"],
}


class Spelling(NamedTuple):
    readings: Readings
    """The usual one first. For scoring, they keep the mark `LOOSE`."""
    after_next: Sequence[str] = ()
    """The readings of what is said only after the next word: `dollars` in `$5 million`."""


class Speller:
    """Spells out a convention's numerals, symbols and abbreviations. Outside English, only numerals."""

    def __init__(self, convention: Convention, language: Language = ASSUMED, scoring: bool = False) -> None:
        self.language, self._scoring = language, scoring
        self._foreign = None if language.is_english else ForeignNumerals(language)
        spoken = convention.definition.spoken
        self._lexicon = convention.lexicon
        self.abbreviations, self.symbols = spoken.abbreviations, spoken.symbols
        self._after_name, self._before_number = spoken.after_name, spoken.before_number
        self._with_period = spoken.with_period if scoring else {}
        self._keys: dict[str, list[str]] = {}
        for key in (*self._before_number, *self._after_name, *self.abbreviations):
            self._keys.setdefault(key.lower(), []).append(key)
        self.units = {key.upper(): "" for key in spoken.after_number} | dict(spoken.after_number)
        """Units after a number, and elsewhere fillers. In capitals they have no reading of their own."""
        in_lower_case = {key: words for key, words in self.abbreviations.items() if key.islower()}
        units = {**in_lower_case, **spoken.after_number, **spoken.units}
        self._numerals = Numerals(self.symbols, units, month_first=language.tag in ("en", "en-US"))
        self._measures = {key.lower() for key in spoken.units} | {"b", "x", "c", "f"}
        self._codes = {key for key in spoken.units if re.fullmatch("[A-Z]{3}", key)}
        self._spoken_symbols = frozenset(self.symbols) - {"&"}

    def concerns(self, word: str) -> bool:
        """A quick test that nearly all ordinary words fail."""
        if self._foreign:
            return self._foreign.concerns(word)
        if (lower := word.lower()) in self._keys or lower in self._measures or word in self._with_period:
            return True
        return (
            bool(self._scoring and lower[:1] in "ivx" and _ROMAN.fullmatch(word))
            if word.isalpha()
            else self.is_numeral(word)
        )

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
        is_sure = entry and number[-1].isdigit() and not is_price(number) and not self._foreign
        return [*said, word] if is_sure else [word, *said]

    def spell(self, form: Form, word: str, before: Form = NOTHING, after: Form = NOTHING) -> Spelling:
        """The readings of a form's word, for which `concerns` holds."""
        if self._foreign:
            spelling = Spelling(
                self._foreign.readings(word, f"{word}." in form.text and bool(after.intended))
            )
        elif word.lower() in self._keys:
            spelling = Spelling(self._abbreviation(form, word, before, after))
        elif word.lower() in self._measures:
            spelling = Spelling(self._measure(form, word, before, after))
        elif word in self._with_period:
            spelling = Spelling([word, self._with_period[word]] if f"{word}." in form.text else [word])
        elif word.isalpha():
            spelling = Spelling(_roman(word, before) if _ROMAN.fullmatch(word) else [word])
        else:
            spelling = self._numeral(form, word, before, after)
            if ends_in_number(before.intended):
                spelling = spelling._replace(readings=numbers.after_number(spelling.readings))
        return spelling if self._scoring else spelling._replace(readings=unmarked(spelling.readings))

    def as_typed(self, form: Form, word: str, before: Form) -> str:
        """A numeral in digits, with what its readings take from beside it. Its minus is no hyphen."""
        has_code = before.intended in self._codes and _adjoins(before, form) and is_price(f"${word}")
        code = f"{before.intended} " if has_code and not self._foreign else ""
        return code + _sign_before(form) + re.sub("^-", "\N{MINUS SIGN}", word)

    def comparison(self, sign: Form, before: Form, after: Form) -> Readings:
        """The readings of `<` in `x < 5` or `a < b`. Empty elsewhere, where it may be someone's markup."""
        is_operand = re.match(r"\W?\d", after.intended) or len(before.intended) == len(after.intended) == 1
        return COMPARISONS[sign.text] if before.intended and is_operand and not self._foreign else []

    def with_rates(self, parts: Sequence[Form]) -> tuple[Form, ...]:
        """The parts of a token with a slash, where `km/h` is one."""
        joined: list[Form] = []
        for part in parts:
            text = f"{joined[-1].intended}/{part.intended}" if joined else ""
            if text.lstrip("0123456789.,").lower() in self._measures and not self._foreign:
                part = joined.pop()._replace(text=text, spoken=text, intended=text)
            joined.append(part)
        return tuple(joined)

    def grouped(self, tokens: Sequence[str], index: int) -> tuple[str, int]:
        """A token, joined with any that go on its number, as in `10 000`, and the index after those."""
        stop = index + 1
        if (
            stop == len(tokens)
            or not tokens[stop][:3].isdecimal()
            or not _FIRST_GROUP.fullmatch(fold(tokens[index]))
        ):
            return tokens[index], stop
        last = min(len(tokens), index + numbers.LONGEST_NUMBER // 3)
        while stop < last and tokens[stop - 1][-1].isdigit() and _LATER_GROUP.fullmatch(fold(tokens[stop])):
            stop += 1
        # More digits on either side make it a code, such as a telephone number.
        is_code = (index > 0 and tokens[index - 1].isdecimal()) or (
            stop < len(tokens) and (tokens[stop - 1] + tokens[stop]).isdecimal()
        )
        if self._foreign:
            is_one = self._scoring or not self.language.is_guess
        else:
            # `10 200` may be two numbers, and nobody says `ten zero zero zero`.
            is_one = tokens[stop - 1].startswith("000")
        if stop == index + 1 or not is_one or is_code:
            return tokens[index], index + 1
        mark = "" if self._foreign else ","
        return mark.join(tokens[index:stop]), stop

    def _numeral(self, form: Form, word: str, before: Form, after: Form) -> Spelling:
        following = after.intended.lower() if _adjoins(form, after) else ""
        previous = before.intended if _adjoins(before, form) else ""
        readings = self._numerals.readings(word)
        if is_price(word) or (previous in self._codes and is_price(f"${word}")):
            amount, currency = self._numerals.price(word if is_price(word) else f"${word}")
            if not is_price(word):
                currency = self._currency(previous)
                readings = combined([amount, currency])
            if price_scale(following):
                return Spelling(amount, currency)
            if following in currency or following.upper() in self._codes:
                return Spelling(amount)
            if following in ("to", "and", "or"):
                # The currency of `$5 to $10 million` is said once.
                readings = readings + amount
            elif self._scoring and "$" in word:
                readings = readings + [f"{each} US dollars" for each in amount[:4]]
        elif following.replace(" ", "") in ("am", "pm", "o'clock"):
            is_time = re.fullmatch(r"\d\d?\.[0-5]\d", word)
            readings = without_oclock(
                self._numerals.readings(word.replace(".", ":")) if is_time else readings
            )
        elif previous.isdigit() and re.fullmatch(r"[1-7]/[2-8]|[¼-¾]", word):
            readings = after_whole(readings)
        elif day := _DAY.fullmatch(word):
            readings = self._as_day(day, readings, before, after if following else NOTHING)
        if sign := _sign_before(form):
            readings = combined([COMPARISONS[sign], readings])
        return Spelling(readings)

    def _as_day(self, typed: re.Match[str], readings: Readings, before: Form, after: Form) -> Readings:
        day, month = numbers.ordinal(typed[1])[0], before.intended
        if month == before.text.removesuffix("."):
            month = self._before_number.get(month, month * (month == before.text))
        elif not fold(before.text).endswith(month):
            month = ""
        if month.lower() in MONTHS:
            days = [day, f"the {day}"]
            # In lower case, `may` and `march` are more often verbs.
            return readings + days if month in ("may", "march") else days + readings
        if self._before_number.get(after.intended, after.intended).lower() in MONTHS:
            return [*readings, day, f"{day} of", f"the {day} of"]
        return [*readings, f"the {day}"] if typed[0] != typed[1] and after.intended == "of" else readings

    def _currency(self, code: str, one: bool = False) -> Readings:
        names = self._numerals.unit(code, one)
        return [
            *names,
            *(each.split()[-1] for each in names if code == "USD"),
            *loosely(each.split()[-1] for each in names),
            code,
        ]

    def _measure(self, form: Form, word: str, before: Form, after: Form) -> Readings:
        """A unit that is one only beside a number. After a number in words, it usually stays."""
        number = before.intended if _adjoins(before, form) else ""
        if word in self._codes:
            if _adjoins(form, after) and is_price(f"${after.intended}") and not number[-1:].isdigit():
                # The number says it, after itself.
                return [""]
            if number[-1:].isdigit() or price_scale(number):
                return self._currency(word, number == "1")
        if is_price(number) and price_scale(word):
            return [price_scale(word), word]
        if word in "CF" and number.lower().endswith(("°", "degrees")):
            return [word, "Celsius" if word == "C" else "Fahrenheit"]
        if "/" in word:
            said = self._numerals.unit(word, number == "1")
            return said + [each.replace("per hour", "an hour") for each in said]
        if number[-1:].isdigit():
            return self._numerals.after_digits(word, number == "1")
        return [word, *self._numerals.unit(word)] if len(word) > 1 and ends_in_number(number) else [word]

    def _abbreviation(self, form: Form, word: str, before: Form, after: Form) -> Readings:
        """The word as typed is among the readings, and first if it is probably no abbreviation."""
        one, counted = before.intended.lower() in _SINGULAR, before.intended[-1:].isdigit()
        keys = self._keys[word.lower()]
        key = word.lower() if counted and word.lower() in keys else word if word in keys else keys[0]
        tables = [self.abbreviations, self._after_name]
        is_place = _ends_name(before, form, after) and self._is_unlisted(form, word)
        if word in self._after_name and is_place:
            tables = [self._after_name]
        elif word in self._after_name and after.intended.istitle() and not before.intended[:1].isupper():
            tables = [self.abbreviations]
        entries = [table[each] for each in (key, *keys) for table in tables if each in table]
        if not (counted or word in keys or ends_in_number(before.intended)):
            # `HR` and `Oz` are units only after a number.
            entries = [entry for entry in entries if "/" not in entry]
        readings = [reading for entry in entries for reading in inflected(entry, one)]
        if word in self._before_number and f"{word}." == form.text and after.text[:1].isdigit():
            readings = [self._before_number[word], word]
        elif self._before_number.get(word.title(), "").lower() in MONTHS:
            readings = (
                [word, self._before_number[word.title()]] if counted or after.text[:1].isdigit() else [word]
            )
        elif not self.is_abbreviation(form, word) and not (is_place and word in self._after_name):
            readings.insert(0, word)
        return list(dict.fromkeys([*readings, word]))

    def needs_neighbours(self, form: Form, word: str) -> bool:
        if self._foreign or word.lower() not in self._keys:
            return word not in self._with_period
        if self._scoring and self._before_number.get(word.title(), "").lower() in MONTHS:
            return True
        if word in self._before_number and f"{word}." == form.text:
            return True
        if self._scoring and "/" in self.abbreviations.get(word.lower(), ""):
            return True
        return self.is_abbreviation(form, word) or (
            word in self._after_name and self._is_unlisted(form, word)
        )

    def _is_unlisted(self, form: Form, word: str) -> bool:
        return f"{word}." in form.text or not self._lexicon.vouches_for(word)


def ends_in_number(word: str) -> bool:
    """Whether the word is a number, in digits or in English, or ends in one."""
    return word[-1:].isdigit() or word.rpartition("-")[2].lower() in NUMBER_WORDS


def _sign_before(form: Form) -> str:
    sign = form.text[:1]
    return sign if sign in COMPARISONS and sign in form.punctuation else ""


def _roman(word: str, before: Form) -> Readings:
    """After a name or a word such as `chapter`, `IV` may be a number. After `an`, it is not."""
    if before.intended.lower() in ("a", "an", "the", "his", "her", "my", "your"):
        return [word]
    units = word.upper().lstrip("X")
    value = str(10 * (len(word) - len(units)) + _ROMAN_UNITS.index(units))
    return [word, numbers.amount(value)[0], f"the {numbers.ordinal(value)[0]}"]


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
