"""The ways to say a word that holds digits or symbols, such as `$5.20`, `10-15%` or `COVID-19`."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from conventions.normalizing import numbers
from conventions.normalizing.dates import DATE, date
from conventions.normalizing.numbers import LOOSE, Readings, combined, loosely

_CURRENCY = "[$£¥€\u20a0-\u20c0]"
_AMOUNT = r"(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_LETTER = r"[^\W\d]"
_MONEY = rf"""
    (?P<currency>(?:US)?{_CURRENCY})(?:(?P<low>{_AMOUNT})[-–]{_CURRENCY}?)?(?P<price>{_AMOUNT})
    (?:-?(?P<scale>(?i:[kmbt]|[mbt]n|mm|thousand|[mb]illion|trillion))(?!{_LETTER}))?
"""
_PIECE = rf"""(?x)
    (?P<money>{_MONEY})
  | (?P<date>{DATE})
  | (?P<clock>(?<![\d:])(?P<hours>[01]?\d|2[0-4])(?::|\.(?=\d\d(?i:[ap]m?)$))(?P<minutes>[0-5]\d)(?![\d:]))
  | (?P<telephone>(?:\d{{1,3}}-){{0,2}}(?<!\d)\d{{3}}-(?![1-9]\d00)\d{{4}}(?![\d%])
      |(?:\d{{1,3}}-){{1,2}}\d{{3}}-\d{{4}}|\d{{3}}\.\d{{3}}\.\d{{4}})
  | (?P<fraction>(?<![\d/])(?P<top>\d{{1,4}})/(?P<bottom>\d{{1,4}})(?![\d/]))
  | (?P<ordinal>(?P<rank>\d{{1,3}}(?:,\d{{3}})+|\d+)(?i:st|nd|rd|th)(?P<ranks>[sS])?(?!{_LETTER}))
  | (?P<plural>(?P<many>\d+)(?P<ending>'?[sS])(?!{_LETTER}))
  | (?P<version>\d+(?:\.\d+){{2,}})
  | (?P<number>{_AMOUNT})
  | (?P<minus>^[-−](?={_CURRENCY}?\.?\d)|−)
  | (?P<range>(?<=[\d%])[-–](?=\d))
  | (?P<letters>(?<=[\d%])'[sS]\b|{_LETTER}+(?:['&]{_LETTER}+)*(?:(?<=[sS])'$)?)
  | (?P<symbol>.)
"""
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_SMALL_CHANGE = {"$": "cent/cents", "€": "cent/cents", "£": "penny/pence"}
_SCALE_LETTERS = {**_SCALES, "x": "times"}
_DEGREES = {"C": ["Celsius", "centigrade"], "F": ["Fahrenheit"]}
_POWERS = {"²": " squared ", "³": " cubed "}
_SCALE_AFTER_GAP = re.compile(rf" {LOOSE} (?:{'|'.join(numbers.SCALES)})")
_REMEMBERED = 4096


def inflected(entry: str, one: bool = False) -> Readings:
    """The forms of an entry such as `foot/feet`, the one that agrees first."""
    forms = entry.split("/")
    return forms if one else forms[::-1]


def is_price(word: str) -> bool:
    return bool(re.fullmatch(rf"(?x)-?[A-Z]{{0,3}}{_MONEY}", word))


def price_scale(word: str) -> str:
    """The scale that a word after a price gives it: `million` for `million` or `M`. Empty if none."""
    word = word.lower().partition("-")[0]
    return (
        word if word in numbers.SCALES else _SCALES[word[0]] if re.fullmatch("[kmb]|[mbt]n|mm", word) else ""
    )


class Numerals:
    def __init__(self, symbols: Mapping[str, str], units: Mapping[str, str], month_first: bool) -> None:
        self._symbols, self._units, self._month_first = symbols, units, month_first
        self._units_in_any_case = {key.lower(): entry for key, entry in reversed([*units.items()])}
        self.readings = lru_cache(_REMEMBERED)(self._readings)
        self.price = lru_cache(_REMEMBERED)(self._price)

    def _readings(self, word: str) -> Readings:
        """The usual reading, then the others."""
        if (area := re.fullmatch(r"([\d.,]*)([a-z]+)([²³])", word)) and (
            unit := self.unit(area[2], area[1] == "1")
        ):
            power, after = ("square", "squared") if area[3] == "²" else ("cubic", "cubed")
            units = [f"{power} {each}" for each in unit] + [f"{each} {after}" for each in (*unit, area[2])]
            if area[1] or len(area[2]) > 1 or area[2] == "m":
                return combined([self.readings(area[1]) if area[1] else [""], units])
        if (rate := re.fullmatch(r"([\d.,]+)(\w+/[a-z]+)", word)) and (
            unit := self.unit(rate[2], rate[1] == "1")
        ):
            return combined([self.readings(rate[1]), unit])
        if height := re.fullmatch(r"([1-9])'(1?\d)", word):
            feet, inches = (numbers.amount(each) for each in height.groups())
            return combined([feet, ["foot", "feet", LOOSE], inches, ["", "inches"]])
        readings = combined([self._read(piece) for piece in _pieces(word)])
        # A range may be said with no `to`, but `2-100` is not "two hundred".
        readings = [each for each in readings if not _SCALE_AFTER_GAP.search(each)]
        if thousands := re.fullmatch(r"(\D?)(\d{1,3}\.\d)[kK]", word):
            readings = readings + self.readings(f"{thousands[1]}{thousands[2].replace('.', ',')}00")
        return readings

    def unit(self, word: str, one: bool = False) -> Readings:
        """The words for a unit, which may be in the wrong case. Empty if it is none."""
        entry = self._units.get(word) or self._units_in_any_case.get(word.lower().replace("µ", "μ"))
        return inflected(entry, one) if entry else []

    def after_digits(self, word: str, one: bool) -> Readings:
        """The readings of `GB` or `m`. A single letter, or a unit in the wrong case, usually stays."""
        said, scale = self.unit(word, one), _SCALE_LETTERS.get(word.lower())
        if word in self._units and len(word) > 1:
            return [*said, LOOSE + word]
        # `5G` is not five grams.
        return [word, *(said if word != "G" else ()), *filter(None, [scale])]

    def _price(self, word: str) -> tuple[Readings, Readings]:
        """A price's amount and its currency apart, for when a word such as `million` comes between."""
        *before, money = _pieces(word)
        amounts = combined([*map(self._read, before), _sum(money)])
        return amounts, self._currency(money["currency"])

    def _read(self, piece: re.Match[str]) -> Readings:
        typed, before, after = piece[0], piece.string[: piece.start()], piece.string[piece.end() :]
        match piece.lastgroup:
            case "money":
                return self._money(piece)
            case "date":
                return date(typed, self._month_first) or combined(
                    [*map(numbers.number, re.split(r"\D", typed))]
                )
            case "clock":
                readings = numbers.clock(piece["hours"], piece["minutes"])
                return without_oclock(readings) if after.isalpha() else readings
            case "telephone":
                return numbers.telephone(re.split(r"\D", typed))
            case "fraction":
                readings = numbers.fraction(piece["top"], piece["bottom"])
                return after_whole(readings) if before[-2:-1].isdigit() else readings
            case "ordinal":
                return [each + "s" * bool(piece["ranks"]) for each in numbers.ordinal(piece["rank"])]
            case "plural":
                return _plural(piece["many"], piece["ending"])
            case "version":
                points = [" point ".join(numbers.number(part)[0] for part in typed.split("."))]
                return [*points, points[0].replace("point", "dot"), LOOSE + points[0].replace(" point", "")]
            case "number":
                if after[:1] in self._symbols or after in self._units:
                    return numbers.amount(typed) + numbers.number(typed)
                return numbers.number(typed, in_code=before[-1:].isalpha() or after[:1].isalpha())
            case "minus":
                return ["minus", "negative"]
            case "range":
                return (
                    ["to", LOOSE, "through", *loosely(["and", "or"])]
                    if _is_range(before, after)
                    else ["", "to", "dash"]
                )
            case "letters":
                return self._letters(typed, before, after)
        return self._lone_character(typed, before, after)

    def _money(self, piece: re.Match[str]) -> Readings:
        whole, _, cents = piece["price"].partition(".")
        currency, is_plain = piece["currency"], not (piece["scale"] or piece["low"])
        in_units = combined([_sum(piece), self._currency(currency, one=is_plain and piece["price"] == "1")])
        if piece["low"] and not piece["scale"]:
            unit = self._currency(currency)[:1]
            in_units += combined(
                [numbers.amount(piece["low"]), unit, ["to"], numbers.amount(piece["price"]), unit]
            )
        a_unit = [f"a {self._currency(currency, True)[0]}"] * (whole == "1")
        if not is_plain or len(cents) != 2 or currency[-1] not in _SMALL_CHANGE:
            return in_units + a_unit * (is_plain and not cents)
        units = combined([numbers.amount(whole or "0"), self._currency(currency, whole == "1")[:1]]) + a_unit
        if cents == "00":
            return units + in_units
        coins = inflected(_SMALL_CHANGE[currency[-1]], cents == "01")[:1] + ["p"] * (currency == "£")
        change = combined([numbers.amount(cents), coins])
        if not whole.strip("0"):
            # Cents alone do not say whose they are.
            return change + in_units if currency != "€" else in_units[:1] + loosely(change) + in_units
        short = combined([units + loosely(numbers.amount(whole)), [numbers.in_pairs(cents)]])
        return combined([units, ["and", ""], change]) + short + in_units

    def _currency(self, typed: str, one: bool = False) -> Readings:
        names = self._symbol(typed[-1], one)
        return [f"US {each}" for each in names] + names if typed[1:] else names

    def _letters(self, typed: str, before: str, after: str) -> Readings:
        if typed in ("x", "X") and before[-1:].isdigit() and after[:1].isdigit():
            return ["by", "times", typed]
        if before.endswith("°") and typed.upper() in _DEGREES:
            return [*_DEGREES[typed.upper()], typed, LOOSE]
        return self.after_digits(typed, before == "1") if before[-1:].isdigit() else [typed]

    def _lone_character(self, typed: str, before: str, after: str) -> Readings:
        if typed == "#" and (before[-1:].isalpha() or after[:1].isalpha()):
            return ["sharp"] if before else ["hashtag", "hash", ""]
        if typed == "%" and re.match(r"[-–]\d.*%$", after):
            return ["", *self._symbol(typed)]
        if typed in self._symbols:
            return self._symbol(typed, one=before == "1")
        separators = {".": ["dot"], ":": ["", "to"], "/": ["", "slash"], "-": ["", "dash"]}
        return separators.get(typed) or ([""] if typed in " ,'-–" else [typed])

    def _symbol(self, symbol: str, one: bool = False) -> Readings:
        return inflected(self._symbols.get(symbol, symbol), one)


def without_oclock(readings: Readings) -> Readings:
    """Before `p.m.`, nobody says `o'clock`."""
    exact = [each.removesuffix(" o'clock") for each in readings[:1] if each.endswith(" o'clock")]
    return exact + readings


def after_whole(fractions: Readings) -> Readings:
    """The readings of `1/2` in `2 1/2`."""
    ordered = sorted(fractions, key=lambda each: not each.startswith(("a ", "an ")))
    return [f"and {each}" for each in ordered[:3]] + fractions


def _pieces(word: str) -> list[re.Match[str]]:
    return list(re.finditer(_PIECE, word if word.isascii() else "".join(map(_plain, word)).lstrip()))


def _plain(character: str) -> str:
    """`½` as ` 1/2`, and `₂` as `2`."""
    if character in _POWERS or unicodedata.category(character) != "No":
        return _POWERS.get(character, character)
    digits = unicodedata.normalize("NFKC", character).replace("\N{FRACTION SLASH}", "/")
    return f" {digits}" if "/" in digits else digits


def _sum(money: re.Match[str]) -> Readings:
    parts = [numbers.amount(money["low"]), ["to"]] if money["low"] else []
    parts.append(numbers.amount(money["price"]) + numbers.number(money["price"]))
    if scale := (money["scale"] or "").lower():
        parts.append([scale] if len(scale) > 2 else [_SCALES[scale[0]], scale])
        parts[0] += ["a"] * (money["price"] == "1" and not money["low"])
    return combined(parts)


def _plural(digits: str, ending: str) -> Readings:
    readings = numbers.number(digits)
    if digits.rstrip("0") == "1":
        readings = [readings[0].removeprefix("one "), *readings]
    plurals, possessives = list(map(numbers.plural, readings)), [f"{each}'s" for each in readings]
    if len(digits) < 3 and ending == "s":
        possessives.append(f"{readings[0]} seconds")
    return possessives + plurals if ending[0] == "'" and digits[-1] != "0" else plurals + possessives


def _is_range(before: str, after: str) -> bool:
    """`10-15` and `2019-20` are ranges. `50-50`, `9-1-1` and `2020-01-05` are not."""
    low, high = re.fullmatch(r"\D*([\d.,:]+)%?", before), re.fullmatch(r"([\d.,:]+)\D*", after)
    if not (low and high) or re.match(r"0\d", high[1]):
        return False
    first, second = (re.sub(r"\.\d*|\D", "", each[1]).rjust(20, "0") for each in (low, high))
    is_year = len(low[1]) == 4 and len(high[1]) == 2
    return ":" in before or (first[-2:] < second[-2:] if is_year else (first, low[1]) < (second, high[1]))
