"""The ways to say one number in English. Each function gives its readings, the usual one first."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

Readings = list[str]

# unicode-rbnf chooses its rule by a float, which holds no more digits exactly.
LONGEST_NUMBER = 15
SCALES = ("hundred", "thousand", "million", "billion", "trillion")
NUMBER_WORDS = frozenset(
    (
        *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
        *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
        *(
            "twenty",
            "thirty",
            "forty",
            "fifty",
            "sixty",
            "seventy",
            "eighty",
            "ninety",
            "hundred",
            "thousand",
        ),
    )
)
LOOSE = "\x04"
"""Marks a reading that leaves out some of the meaning, as `two forty five` does of `$2.45`."""

_MOST_READINGS = 64


def loosely(readings: Iterable[str]) -> Readings:
    return [LOOSE + each for each in readings]


def unmarked(readings: Iterable[str]) -> Readings:
    return list(dict.fromkeys(" ".join(each.replace(LOOSE, "").split()) for each in readings))


def combined(parts: Sequence[Readings]) -> Readings:
    """Each way to say the parts in turn. If there are too many, those that stray least from the usual."""
    distinct = [list(dict.fromkeys(part)) for part in parts]
    if len(distinct) == 1:
        return distinct[0]
    every = list(islice(product(*distinct), _MOST_READINGS + 1))
    if len(every) > _MOST_READINGS:
        # Each part in turn keeps the best of what came before, so the work grows only with their number.
        best: list[tuple[int, tuple[str, ...]]] = [(0, ())]
        for part in distinct[:_MOST_READINGS]:
            longer = ((cost + rank, (*words, each)) for cost, words in best for rank, each in enumerate(part))
            best = sorted(longer, key=lambda each: each[0])[: 2 * _MOST_READINGS]
        rest = [part[0] for part in distinct[_MOST_READINGS:]]
        every = [(*words, *rest) for _, words in best]
    return [" ".join(filter(None, words)).replace(" 's", "'s").replace(" 'S", "'S") for words in every]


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
    readings += [f"a {each}" for each in after_one] + after_one
    if ruleset == "cardinal" and number > 10**6:
        # `5,200,000` is also `five point two million`.
        power = min((len(str(number)) - 1) // 3, len(SCALES) - 1)
        whole, rest = divmod(number, 1000**power)
        if 0 < len(decimals := str(rest).zfill(3 * power).rstrip("0")) < 3:
            readings += [f"{each} {SCALES[power]}" for each in amount(f"{whole}.{decimals}")]
    return readings


def after_number(readings: Readings) -> Readings:
    """Without those that would scale a number before them: `2 100` is not "two hundred"."""
    return readings[:1] + [each for each in readings[1:] if not each.lstrip(LOOSE).startswith(SCALES)]


def one_by_one(digits: str) -> Readings:
    words = " ".join(_by_rule(int(digit), "cardinal") for digit in digits)
    return [words, words.replace("zero", "oh")]


def as_code(digits: str) -> Readings:
    """Digit by digit, as people read out a telephone number: `double five`, `zero one oh`."""
    plain = one_by_one(digits)
    doubled = [re.sub(r"\b(\w+) \1\b", r"double \1", each) for each in plain]
    tripled = [re.sub(r"\b(\w+) \1 \1\b", r"triple \1", each) for each in plain]
    mixed = []
    if 1 < digits.count("0") < 5:
        mixed = combined([["zero", "oh"] if each == "zero" else [each] for each in plain[0].split()])
    return list(dict.fromkeys(plain + doubled + tripled + mixed))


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
    if decimals[-1] == "0" and decimals.strip("0"):
        tails += one_by_one(decimals.rstrip("0"))
    readings = [f"{head} point {tail}".lstrip() for head in wholes for tail in dict.fromkeys(tails)]
    if part := {"5": "half", "25": "quarter"}.get(decimals.rstrip("0")):
        readings += (
            [f"{head} and a {part}" for head in wholes]
            if whole.strip("0")
            else [part, f"a {part}", f"{part} a", f"a {part} of a"]
        )
    # Much of the world writes a thousand as `1.000`.
    return readings + (wholes[:1] if whole and decimals in ("0", "00") else [])


def number(typed: str, in_code: bool = False) -> Readings:
    """A number that nothing shows to be a quantity: it may be a year, a code or a telephone number."""
    if not typed.isdigit():
        whole, _, cents = typed.partition(".")
        is_like_price = len(cents) == 2 and whole.isdigit() and cents != "00" and int(whole[:9]) > 0
        return amount(typed) + (loosely([f"{amount(whole)[0]} {in_pairs(cents)}"]) if is_like_price else [])
    if typed == "0":
        return ["zero", "oh", "nought"]
    if len(typed) < 3 and typed[0] != "0":
        return amount(typed) + one_by_one(typed)
    counted, digits = amount(typed), as_code(typed)
    if typed[0] == "0":
        return (
            one_by_one(typed)[::-1]
            + counted * (len(typed) == 2)
            + digits
            + [in_pairs(typed)] * (len(typed) == 4)
        )
    if len(typed) in (7, 10, 11) and not typed.endswith("000"):
        return digits + counted + telephone(re.findall(r"\d{4}$|\d{3}(?=(?:\d{3})*\d{4}$)|\d", typed))
    if len(typed) > 6 and not typed.endswith("000"):
        return digits + counted
    if len(typed) not in (3, 4) or typed.endswith("000"):
        return counted + digits
    is_year = 1100 <= int(typed) < 2100 and not 2000 < int(typed) < 2010
    paired = [in_pairs(typed)]
    return (paired + counted if is_year or in_code else counted + paired) + digits


def telephone(groups: Sequence[str]) -> Readings:
    ways = [as_code(each) + number(each)[:1] * each.endswith("00") for each in groups]
    in_twos = [f"{in_pairs(each[:2])} {in_pairs(each[2:])}" if len(each) == 4 else "" for each in groups]
    return combined([each + [pairs] * bool(pairs) for each, pairs in zip(ways, in_twos, strict=True)])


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
        parts = [f"{one} {name}" for name in names for one in ("one", "an" if name[0] == "e" else "a")]
        # `tenth` alone is also `10th`.
        parts += ["half", "half a", "half an"] if bottom == "2" else loosely(names)
    else:
        parts = [f"{tops} {name}s" for name in names]
    if int(bottom) <= 10 or bottom in ("16", "32", "64", "100"):
        return parts + loosely(apart[:1]) + apart[1:]
    return apart + parts


def clock(hours: str, minutes: str) -> Readings:
    readings = _on_dial(int(hours), minutes)
    if 12 < int(hours) < 24:
        afternoon = _on_dial(int(hours) - 12, minutes)
        readings += [f"{each.replace(LOOSE, '')} pm" for each in afternoon[:2]] + loosely(afternoon)
    elif hours[0] == "0" and int(hours):
        readings += [f"{zero} {amount(hours)[0]} {in_pairs(minutes)}" for zero in ("oh", "zero")]
    if minutes == "00" and int(hours) % 12 == 0:
        readings += ["noon", "midday", LOOSE + "midnight"] if hours == "12" else ["midnight"]
    return readings


def _on_dial(hours: int, minutes: str) -> Readings:
    hour = amount(str(hours))[0]
    if minutes == "00":
        readings = [f"{hour} o'clock", LOOSE + hour, f"{hour} hundred"]
        return readings if 0 < hours <= 12 else readings[::-1]
    readings = [f"{hour} {in_pairs(minutes)}", f"{hour} {one_by_one(minutes)[0]}"]
    past = int(minutes) <= 30
    count = int(minutes) if past else 60 - int(minutes)
    said = [*{15: ["quarter", "a quarter"], 30: ["half"]}.get(count, []), amount(str(count))[0]]
    said.append(f"{said[-1]} minutes")
    if past:
        return readings + [f"{each} {word} {hour}" for each in said for word in ("past", "after")]
    # `ten to five` is also `10-5`.
    return readings + loosely(f"{each} to {amount(str(hours % 12 + 1))[0]}" for each in said)
