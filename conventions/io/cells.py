"""Numbers, dates and lengths of time in a table's column, as people and spreadsheets write them.

A cell may have several readings: 01/02/2024 has two. A column is written one way throughout, so its other
cells may settle which. If they do not, the user is asked.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from math import isfinite
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from conventions.model.time import SECOND, parse_clock
from conventions.support.errors import ReadError

Value = TypeVar("Value")
DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
TimeUnit = Literal["hours", "minutes", "seconds"]

_NUMBERS = {
    name: re.compile(
        rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for name, mark, group in (("point", ".", ","), ("comma", ",", "."))
}
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_TIME_OF_DAY = re.compile(r"(?<=\d)(?:t|,?\s+)\d{1,2}:\d\d.*")
_SECONDS_IN = {"hours": 3600, "minutes": 60, "seconds": 1}
_UNITS = {
    **dict.fromkeys(("h", "hh", "hr", "hrs", "hour", "hours"), "hours"),
    **dict.fromkeys(("m", "mm", "min", "mins", "minute", "minutes"), "minutes"),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), "seconds"),
}
_AMOUNT_AND_UNIT = re.compile(r"([\d.,][\d.,\s]*(?:e[-+]?\d+\s*)?)([a-z]*)[.,]?\s*")
_LONGEST_CELL = 100


class Column(NamedTuple):
    path: Path
    heading: str
    cells: Sequence[str]
    line: Callable[[int], int]
    """The line of the cell with an index."""
    separator: str = ","

    def error(self, index: int, cause: str) -> ReadError:
        cell = self.cells[index].strip()
        subject = f"`{cell[:40]}`" if cell else "the empty cell"
        return ReadError(self.path, f"{subject} under `{self.heading}` {cause}", self.line(index))

    def filled(self) -> list[str]:
        cells = [" ".join(cell.split()) for cell in self.cells]
        if not all(cells):
            raise self.error(cells.index(""), "needs a value")
        return cells

    def numbers(self, mark: DecimalMark | None = None) -> list[float | None]:
        """None for an empty cell. `12%` is 0.12."""
        return self._with_mark(_numbers_or_none, "a number", mark)

    def dates(self, order: DateOrder | None = None) -> list[date]:
        readings = self._readings(_dates, "a date such as 2024-01-31")
        return self._settle(readings, order, "--date-order")

    def seconds(self, unit: TimeUnit | None = None, mark: DecimalMark | None = None) -> list[float]:
        """`90` and `1:30` are in the unit that the heading names, or else in `unit`."""
        words = re.findall(
            "[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\(s\)(?<=\w...)", " ", self.heading).lower()
        )
        named = next((_UNITS[word] for word in words if word in _UNITS), None)
        if named and unit and named != unit:
            raise ReadError(
                self.path, f"the heading `{self.heading}` says {named}, but --time-unit says {unit}"
            )
        for index, cell in enumerate(self.cells):
            if not (named or unit) and not _seconds(cell.strip(), None) and _seconds(cell.strip(), "hours"):
                raise self.error(
                    index,
                    "could be in hours or minutes; say which with --time-unit,"
                    f" or in the heading, as in `{self.heading} (hours)`",
                )
        kind = "a length of time such as 1h 30m or 1:30:00"
        return self._with_mark(lambda cell: _seconds(cell, named or unit), kind, mark)

    def _with_mark(
        self, read: Callable[[str], dict[str, Value]], kind: str, mark: DecimalMark | None
    ) -> list[Value]:
        readings = self._readings(read, kind)
        # Where the comma is the decimal mark, spreadsheets separate cells with something else.
        if not mark and self.separator == "," and not any("," in cell for cell in self.cells):
            mark = "point"
        return self._settle(readings, mark, "--decimal-mark")

    def _readings(self, read: Callable[[str], dict[str, Value]], kind: str) -> list[dict[str, Value]]:
        readings = [read(cell.strip()) if len(cell) <= _LONGEST_CELL else {} for cell in self.cells]
        if not all(readings):
            raise self.error(readings.index({}), f"is not {kind}")
        return readings

    def _settle(self, readings: list[dict[str, Value]], chosen: str | None, flag: str) -> list[Value]:
        ways = [chosen] if chosen else sorted({way for cell in readings for way in cell})
        against = f"{flag} {chosen}"
        for index, cell in enumerate(readings):
            fitting = [way for way in ways if way in cell]
            if not fitting:
                raise self.error(index, f"does not agree with {against}; write the column one way")
            if fitting != ways:
                ways, against = fitting, f"`{self.cells[index].strip()}` on line {self.line(index)}"
        for index, cell in enumerate(readings):
            if len({cell[way] for way in ways}) > 1:
                choices = " or ".join(f"{flag} {way}" for way in ways)
                raise self.error(index, f"can be read in more than one way; choose {choices}")
        return [cell[ways[0]] for cell in readings]


def label_key(label: str) -> str:
    """What is the same however a name was typed: case, blanks, accents' encoding, a closing period."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".") or label


def _numbers(cell: str) -> dict[str, float]:
    text, scale = cell.removesuffix("%").rstrip().replace("−", "-"), 100 if cell.endswith("%") else 1
    readings = {}
    for name, pattern in _NUMBERS.items():
        if pattern.fullmatch(text):
            digits = text.replace(",", "") if name == "point" else text.replace(".", "").replace(",", ".")
            with suppress(ValueError):
                readings[name] = float(re.sub(r"[\s'’]", "", digits)) / scale
    # The square of a larger number would overflow.
    return {name: value for name, value in readings.items() if isfinite(value) and abs(value) < 1e100}


def _numbers_or_none(cell: str) -> dict[str, float | None]:
    return dict.fromkeys(_NUMBERS) if cell.lower() in ("", "-", "na", "n/a", "nan") else {**_numbers(cell)}


def _dates(cell: str) -> dict[str, date]:
    text = _TIME_OF_DAY.sub("", _WEEKDAY.sub("", cell.lower()))
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b", "", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    parts = re.findall(r"\d+|[^\W\d]+", text)
    readings = {}
    for order in ("dmy", "mdy", "ymd") if len(parts) == 3 else ():
        day, month, year = (parts[order.index(letter)] for letter in "dmy")
        named = [n for n, name in enumerate(_MONTHS.split(), 1) if len(month) > 2 and name.startswith(month)]
        # No spreadsheet puts a two-digit year before a month's name.
        if len(day) <= 2 and (len(year) == 4 or (len(year) == 2 and not (named and order == "ymd"))):
            with suppress(ValueError, OverflowError):
                century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000
                readings[order] = date(century + int(year), named[0] if named else int(month), int(day))
    if len(readings) == 1 and not (parts[0].isdigit() and parts[1].isdigit() and len(parts[0]) < 4):
        # 2024-01-31 and 31 Jan 2024 say nothing of how the column's other dates are written.
        return dict.fromkeys(("dmy", "mdy", "ymd"), *readings.values())
    return readings


def _seconds(cell: str, unit: str | None) -> dict[str, float]:
    text = cell.lower().replace(" and ", " ")
    bare = text.rstrip("abcdefghijklmnopqrstuvwxyz")
    if (time := parse_clock(bare.strip())) is not None:
        has_seconds = bare.count(":") == 2
        unit = _UNITS.get(text[len(bare) :]) if bare != text else "hours" if has_seconds else unit
        scale = {"hours": 1} if has_seconds else {"hours": 60, "minutes": 1}
        return dict.fromkeys(_NUMBERS, time / SECOND * scale[unit]) if unit in scale else {}
    if not text or _AMOUNT_AND_UNIT.sub("", text):
        return {}
    totals = dict.fromkeys(_NUMBERS, 0.0)
    for amount, word in _AMOUNT_AND_UNIT.findall(text):
        unit = _UNITS.get(word) if word else unit
        if unit is None:
            return {}
        amounts = _numbers(amount.strip())
        totals = {
            mark: totals[mark] + amounts[mark] * _SECONDS_IN[unit] for mark in totals if mark in amounts
        }
        # The 30 of 1h30.
        unit = {"hours": "minutes", "minutes": "seconds"}.get(unit)
    return totals
