"""The ways to say one number in English. Each function gives its readings, the usual one first."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

Readings = list[str]

# unicode-rbnf chooses its rule by a float, which holds no more digits exactly.
LONGEST_NUMBER = 15
SCALES = ("hundred", "thousand", "million", "billion", "trillion")


@cache
def engine(language: str) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)


@lru_cache(maxsize=4096)
def _by_rule(number: int, ruleset: str) -> str:
    text = engine("en").format_number(number, ruleset_names=[f"spellout-{ruleset}"]).text
    return text.replace("-", " ").replace(",", "")


def _counted(number: int, ruleset: str = "cardinal") -> Readings:
    """`one hundred one`, `one hundred and one`, and both with `a`."""
    readings = [_by_rule(number, ruleset), _by_rule(number, f"{ruleset}-verbose")]
    if 1000 < number < 10_000 and number // 100 % 10 and ruleset == "cardinal":
        hundreds, rest = f"{_by_rule(number // 100, ruleset)} hundred", number % 100
        readings += [f"{hundreds}{joint}{_by_rule(rest, ruleset)}" for joint in (" ", " and ") if rest]
        readings += [hundreds] * (not rest)
    after_one = [each[4:] for each in readings if each.startswith("one ") and each[4:].startswith(SCALES)]
    return readings + [f"a {each}" for each in after_one] + after_one


def one_by_one(digits: str) -> Readings:
    words = " ".join(_by_rule(int(digit), "cardinal") for digit in digits)
    return [words, words.replace("zero", "oh")]


def in_pairs(digits: str) -> str:
    """As years and model numbers are said: `nineteen oh five`, `seven forty seven`."""
    head, tail = digits[:-2], digits[-2:]
    last = "hundred" if tail == "00" else one_by_one(tail)[1] if tail[0] == "0" else amount(tail)[0]
    return f"{amount(head)[0]} {last}" if head else last


def amount(typed: str) -> Readings:
    """A quantity, which may have thousands separators and decimals."""
    whole, _, decimals = typed.replace(",", "").partition(".")
    wholes = _counted(int(whole)) if 0 < len(whole) <= LONGEST_NUMBER else one_by_one(whole)
    if not decimals:
        return wholes
    if not whole.strip("0"):
        wholes = [*wholes, "zero", "", "oh", "nought"]
    tails = one_by_one(decimals) + ([in_pairs(decimals)] if len(decimals) == 2 and decimals != "00" else [])
    readings = [f"{head} point {tail}".lstrip() for head in wholes for tail in tails]
    if decimals.rstrip("0") == "5":
        readings += [f"{head} and a half" for head in wholes] if whole.strip("0") else ["half", "a half"]
    return readings + (wholes[:1] if whole and not decimals.strip("0") else [])


def number(typed: str, in_code: bool = False) -> Readings:
    """A number that nothing shows to be a quantity: it may be a year, a code or a telephone number."""
    if not typed.isdigit():
        return amount(typed)
    if typed == "0":
        return ["zero", "oh", "nought"]
    counted, digits = amount(typed), one_by_one(typed)
    if typed[0] == "0":
        return digits[::-1] + counted + [each.replace("oh oh", "double oh") for each in digits]
    if len(typed) > 6 and not typed.endswith("000"):
        return digits + counted
    if len(typed) not in (3, 4) or typed.endswith("000"):
        return counted + digits
    is_year = 1100 <= int(typed) < 2100 and not 2000 < int(typed) < 2010
    paired = [in_pairs(typed)]
    return (paired + counted if is_year or in_code else counted + paired) + digits


def ordinal(typed: str) -> Readings:
    digits = typed.replace(",", "")
    return _counted(int(digits), "ordinal") if len(digits) <= LONGEST_NUMBER else one_by_one(digits)


def plural(words: str) -> str:
    """`eighty` gives `eighties`, and `six` gives `sixes`."""
    return re.sub("y$", "ie", words) + ("es" if words.endswith("x") else "s")


def fraction(top: str, bottom: str) -> Readings:
    """`3/4` is usually a fraction, and `24/7` is not."""
    tops, bottoms = number(top)[0], number(bottom)[0]
    apart = [f"{tops}{joint}{bottoms}" for joint in (" ", " over ", " out of ", " slash ")]
    if not 0 < int(top) < int(bottom) or top[0] == "0":
        return apart
    names = {"2": ["half"], "4": ["quarter", "fourth"]}.get(bottom) or [
        ordinal(bottom)[0].removeprefix("one ")
    ]
    if top == "1":
        parts = [f"{one}{name}" for name in names for one in ("one ", "an " if name[0] == "e" else "a ", "")]
    else:
        parts = [f"{tops} {name}s" for name in names]
    return parts + apart if int(bottom) <= 10 or bottom in ("16", "32", "64", "100") else apart + parts


def clock(hours: str, minutes: str) -> Readings:
    hour = amount(hours)[0]
    if minutes == "00":
        readings = [f"{hour} o'clock", hour, f"{hour} hundred"]
        return readings if 0 < int(hours) <= 12 else readings[::-1]
    said = {"15": ["quarter", "a quarter", "fifteen"], "30": ["half"]}.get(minutes, amount(minutes))
    readings = [f"{hour} {in_pairs(minutes)}", f"{hour} {one_by_one(minutes)[0]}"]
    if int(minutes) <= 30:
        return readings + [f"{each} past {hour}" for each in said]
    left = ["quarter", "a quarter"] if minutes == "45" else amount(str(60 - int(minutes)))
    return readings + [f"{each} to {amount(str(int(hours) % 12 + 1))[0]}" for each in left]


def in_language(word: str, language: str) -> str:
    """The word with its whole numbers spelled out in another language. Decimals and times stay."""

    def spelled(digits: re.Match[str]) -> str:
        return f" {engine(language).format_number(int(digits[0])).text} "

    return re.sub(rf"(?<![\d.,:/A-Za-z-])\d{{1,{LONGEST_NUMBER}}}(?![\d.,:/A-Za-z-])", spelled, word)
