"""The ways to say a word that holds digits or symbols, such as `$5.20`, `10-15%` or `COVID-19`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product

from conventions.normalizing import numbers
from conventions.normalizing.numbers import Readings

_MOST_READINGS = 24
_MOST_COMBINATIONS = 500

_CURRENCY = "[$£¥€\u20a0-\u20c0]"
_AMOUNT = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_LETTER = r"[^\W\d]"
_MONEY = rf"""
    (?P<currency>{_CURRENCY})(?:(?P<low>{_AMOUNT})[-–]{_CURRENCY}?)?(?P<price>{_AMOUNT})
    (?:-?(?P<scale>(?i:[kmbt]|[mbt]n|mm|thousand|[mb]illion|trillion))(?!{_LETTER}))?
"""
_PIECE = rf"""(?x)
    (?P<money>{_MONEY})
  | (?P<clock>(?<![\d:])(?P<hours>[01]?\d|2[0-4]):(?P<minutes>[0-5]\d)(?![\d:]))
  | (?P<telephone>(?:\d{{1,3}}-){{0,2}}(?<!\d)\d{{3}}-(?!\d\d00)\d{{4}}(?![\d%]))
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
_DEGREES = {"C": "Celsius", "F": "Fahrenheit"}
_POWERS = {"²": " squared ", "³": " cubed "}


def inflected(entry: str, one: bool = False) -> Readings:
    """The forms of an entry such as `foot/feet`, the one that agrees first."""
    forms = entry.split("/")
    return forms if one else forms[::-1]


def is_price(word: str) -> bool:
    return bool(re.fullmatch(rf"(?x)-?[A-Z]{{0,3}}{_MONEY}", word))


class Numerals:
    def __init__(self, symbols: Mapping[str, str], units: Mapping[str, str]) -> None:
        self._symbols, self._units = symbols, units

    def readings(self, word: str) -> Readings:
        """The usual reading, then the others."""
        readings = _combined([self._read(piece) for piece in _pieces(word)])
        joined = [each.replace(" ", "-") for each in readings[:2] if "-" in word]
        return _with_hyphens(readings) + joined

    def price(self, word: str) -> tuple[Readings, Readings]:
        """A price's amount and its currency apart, for when a word such as `million` comes between."""
        *before, money = _pieces(word)
        amounts = _combined([*map(self._read, before), _sum(money)])
        return _with_hyphens(amounts), self._symbol(money["currency"])

    def _read(self, piece: re.Match[str]) -> Readings:
        typed, before, after = piece[0], piece.string[: piece.start()], piece.string[piece.end() :]
        match piece.lastgroup:
            case "money":
                return self._money(piece)
            case "clock":
                readings = numbers.clock(piece["hours"], piece["minutes"])
                return without_oclock(readings) if after.isalpha() else readings
            case "telephone":
                return _combined([numbers.one_by_one(g) + numbers.number(g) for g in typed.split("-")])
            case "fraction":
                readings = numbers.fraction(piece["top"], piece["bottom"])
                return after_whole(readings) if before[-2:-1].isdigit() else readings
            case "ordinal":
                return [each + "s" * bool(piece["ranks"]) for each in numbers.ordinal(piece["rank"])]
            case "plural":
                return _plural(piece["many"], piece["ending"])
            case "version":
                points = [" point ".join(numbers.number(part)[0] for part in typed.split("."))]
                return [*points, points[0].replace("point", "dot"), points[0].replace(" point", "")]
            case "number":
                if after[:1] in self._symbols or after in self._units:
                    return numbers.amount(typed) + numbers.number(typed)
                return numbers.number(typed, in_code=before[-1:].isalpha() or after[:1].isalpha())
            case "minus":
                return ["minus", "negative"]
            case "range":
                return ["to", "", "through"] if _is_range(before, after) else ["", "to", "dash"]
            case "letters":
                return self._letters(typed, before)
        return self._lone_character(typed, before, after)

    def _money(self, piece: re.Match[str]) -> Readings:
        whole, _, cents = piece["price"].partition(".")
        currency, is_plain = piece["currency"], not (piece["scale"] or piece["low"])
        in_units = _combined([_sum(piece), self._symbol(currency, one=is_plain and piece["price"] == "1")])
        if not is_plain or len(cents) != 2 or currency not in _SMALL_CHANGE:
            return in_units + [f"a {self._symbol(currency, True)[0]}"] * (piece[0] == f"{currency}1")
        units = _combined([numbers.amount(whole or "0"), self._symbol(currency, whole == "1")[:1]])
        units += [f"a {self._symbol(currency, True)[0]}"] * (whole == "1")
        change = _combined([numbers.amount(cents), inflected(_SMALL_CHANGE[currency], cents == "01")[:1]])
        if cents == "00":
            return units + in_units
        if not whole.strip("0"):
            return change + in_units
        short = _combined([numbers.amount(whole) + units, [numbers.in_pairs(cents)]])
        return _combined([units, ["and", ""], change]) + short + in_units

    def _letters(self, typed: str, before: str) -> Readings:
        if before.endswith("°") and typed in _DEGREES:
            return [_DEGREES[typed], typed, ""]
        if before[-1:].isdigit() and typed in self._units:
            return [*inflected(self._units[typed], before == "1"), typed]
        readings = [typed]
        if typed.isalpha() and len(typed) <= 3 and (typed.isupper() or typed in ("am", "pm")):
            readings.append(" ".join(typed))
        if before[-1:].isdigit():
            readings += filter(None, [(_SCALES | {"x": "times"}).get(typed.lower())])
        return readings

    def _lone_character(self, typed: str, before: str, after: str) -> Readings:
        if typed == "#" and (before[-1:].isalpha() or after[:1].isalpha()):
            return ["sharp"] if before else ["hashtag", "hash", ""]
        if typed in self._symbols:
            return self._symbol(typed, one=before == "1")
        separators = {".": ["dot"], ":": ["", "to"], "/": ["", "slash"]}
        return separators.get(typed) or ([""] if typed in " ,'-–" else [typed])

    def _symbol(self, symbol: str, one: bool = False) -> Readings:
        return inflected(self._symbols.get(symbol, symbol), one)


def without_oclock(readings: Readings) -> Readings:
    """Before `p.m.`, nobody says `o'clock`."""
    return sorted(readings, key=lambda each: each.endswith("o'clock"))


def after_whole(fractions: Readings) -> Readings:
    """The readings of `1/2` in `2 1/2`."""
    ordered = sorted(fractions, key=lambda each: not each.startswith(("a ", "an ")))
    return [f"and {each}" for each in ordered[:3]] + fractions


def _with_hyphens(readings: Readings) -> Readings:
    """The other side of a comparison may write `twenty-five`."""
    units = "one|two|three|four|five|six|seven|eight|nine|first|second|third|fifth|ninth"
    hyphenated = [re.sub(rf"(?<=ty) (?={units})", "-", each) for each in readings[:4]]
    return list(dict.fromkeys(readings + hyphenated))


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
    return _combined(parts)


def _plural(digits: str, ending: str) -> Readings:
    readings = numbers.number(digits)
    if digits.rstrip("0") == "1":
        readings = [readings[0].removeprefix("one "), *readings]
    plurals, possessives = list(map(numbers.plural, readings)), [f"{each}'s" for each in readings]
    return possessives + plurals if ending[0] == "'" and digits[-1] != "0" else plurals + possessives


def _is_range(before: str, after: str) -> bool:
    """`10-15` and `2019-20` are ranges. `50-50`, `9-1-1` and `2020-01-05` are not."""
    low, high = re.fullmatch(r"\D*([\d.,:]+)%?", before), re.fullmatch(r"([\d.,:]+)\D*", after)
    if not (low and high) or re.match(r"0\d", high[1]):
        return False
    first, second = (re.sub(r"\.\d*|\D", "", each[1]).rjust(20, "0") for each in (low, high))
    is_year = len(low[1]) == 4 and len(high[1]) == 2
    return ":" in before or (first[-2:] < second[-2:] if is_year else (first, low[1]) < (second, high[1]))


def _combined(parts: Sequence[Readings]) -> Readings:
    """Each way to say the parts in turn. If there are too many, those that stray least from the usual."""
    distinct = [list(dict.fromkeys(part)) for part in parts]
    if len(distinct) == 1:
        return distinct[0][:_MOST_READINGS]
    usual = (0,) * len(distinct)
    one_change = [
        (*usual[:at], choice, *usual[at + 1 :])
        for at, part in enumerate(distinct[:_MOST_READINGS])
        for choice in range(1, len(part))
    ]
    every = islice(product(*(range(len(part)) for part in distinct)), _MOST_COMBINATIONS)
    picks: Iterable[tuple[int, ...]] = sorted(dict.fromkeys([usual, *one_change, *every]), key=sum)
    texts = (" ".join(filter(None, map(list.__getitem__, distinct, pick))) for pick in picks)
    return [text.replace(" 's", "'s").replace(" 'S", "'S") for text in islice(texts, _MOST_READINGS)]
