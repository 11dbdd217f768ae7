"""A layout's pattern, such as `{start} {end} {speaker}: {text}`, as a regular expression."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import takewhile
from typing import NamedTuple

from conventions.model.time import SECOND
from conventions.support.errors import nearest_name
from conventions_plugins.formats._labels import SPEAKER

TIMES = ("start", "end", "duration")
NAMES = ("id", "speaker", "tier", "recording", "channel", "audio")
_ROLES = ("text", "word", *TIMES, *NAMES)
_OTHER_NAMES = {"time": "start", "timestamp": "start", "begin": "start", "stop": "end", "words": "text"}
_LONGEST_PATTERN = 1_000

_ITEM = re.compile(r"\{\{|\}\}|\\[tn\\]|\{(\w+)(\.\.\.)?(?::(/.+?/|[^{}]*))?\}| +|.", re.DOTALL)
_ESCAPES = {"{{": "{", "}}": "}", r"\t": "\t", r"\n": "\n", "\\\\": "\\"}
# People type these with or without a space beside them.
_TIGHT = frozenset(':()[]<>"|,;#*')

# f4 writes tenths of a second after a hyphen.
_CLOCK = r"\d{1,5}+(?::\d\d?+){1,2}+(?:[.,]\d++|-\d(?![\d:]))?+"
_DECIMAL = r"-?+\d*+[.,]\d++"
_NUMBER = r"-?+\d++(?:\.\d++)?+"
SHAPES = {
    "time": rf"{_CLOCK}|{_DECIMAL}|-?+\d++",
    "clock": _CLOCK,
    "decimal": _DECIMAL,
    # Meeting services show any name that a person chose, and set it off with two spaces.
    "name": rf"(?:{SPEAKER})(?:, (?:{SPEAKER}))?(?: \([^\d()\n]{{1,30}}\))?"
    r"|[^\W\d]\S{0,40}(?: \S{1,40}){0,4}(?=  +\d[\d:]*+\s*?\n)",
}
_ANY_TIME = r"(?=[^\s{0}]{{0,8}}?(?:\d|[?xX][:.][?xX]))[^\s{0}]{{2,16}}+|\d[\d:]{{0,3}} \d[\d:.]{{1,12}}"
_UNITS = {"s": SECOND, "ms": SECOND / 1000, "min": 60 * SECOND}
_WANTED = {"clock": "a time such as 0:01:02", "decimal": "a time such as 1.25", "name": "a name"}


class Field(NamedTuple):
    name: str
    shape: str = ""
    """A unit, one of `SHAPES`, or a regular expression between slashes."""

    @property
    def unit(self) -> float | None:
        """The microseconds in one, if the pattern says."""
        return SECOND / int(self.shape) if self.shape.isdecimal() else _UNITS.get(self.shape)

    @property
    def is_time(self) -> bool:
        return self.name in TIMES or self.shape in ("time", "clock", "decimal")

    @property
    def is_text(self) -> bool:
        return self.name in ("text", "word")


Item = Field | str
"""A field, or one character. A space stands for any blanks."""


class LayoutPattern:
    """Raises a `ValueError` that says what is wrong with `typed`."""

    def __init__(self, typed: str) -> None:
        self.shown = typed.replace("\t", r"\t").replace("\n", r"\n")
        self.items, self.runs_on = _parsed(typed)
        self.fields = {each.name: each for each in self.items if isinstance(each, Field)}
        self.marks = {each for each in self.items if isinstance(each, str)} - {" ", "\n"}
        self.text = "word" if "word" in self.fields else "text"
        self.is_timed = any(each.is_time for each in self.fields.values())
        self._blank = r"[^\S\n\t]" if "\t" in self.marks else r"[^\S\n]"
        # Under a line that cannot be taken for words, the text runs to the next such line.
        self.is_text_below = self.items[-2:] == ["\n", Field("text")] and (self.is_timed or bool(self.marks))
        self.runs_on = self.runs_on or self.is_text_below

    def pieces(self) -> list[str]:
        """A regular expression for each item. They match from the start of a line."""
        pieces = [self._piece(at) for at in range(len(self.items))]
        if self.is_text_below:
            pieces[-2:] = r"[^\S\n]*+$", "(?P<text>)"
        pieces[0] = rf"^\ufeff?+{self._blank}*+{pieces[0]}"
        return pieces

    def expression(self) -> str:
        """For a whole record, with the flag `MULTILINE`."""
        return "".join(self.pieces()) + r"[^\S\n]*+$"

    def own_expressions(self) -> list[str]:
        """Those that are typed between slashes."""
        return [each.shape[1:-1] for each in self.items if isinstance(each, Field) and each.shape[:1] == "/"]

    def with_any_times(self) -> str:
        """As `expression`, but a time is any short word with a digit, or a blank form such as `??:??`."""
        any_time = _ANY_TIME.format(re.escape("".join(sorted(self.marks & _TIGHT - {":"}))))

        def loosely(item: Item) -> Item:
            if isinstance(item, Field) and item.is_time:
                return item._replace(shape=f"/{any_time}/")
            if isinstance(item, Field) and item.shape == "name":
                return item._replace(shape=rf"/{SHAPES['name']}|\S[^\n]{{0,60}}?(?<=[\w)])(?=  )/")
            return item

        loose = copy(self)
        loose.items = list(map(loosely, self.items))
        return loose.expression()

    def outline(self) -> str:
        """A loose expression for a record's first line: its marks and where its times start."""

        def loosely(item: Item) -> str:
            if isinstance(item, Field):
                return r" *+[-\d.,][-\d.,:]{0,30}" if item.is_time else r"[^\n\t]{0,500}?"
            return {" ": r"\s*+", ":": " *+[:：]", "\t": r" *+\t"}.get(item, " *+" + re.escape(item))

        first_line = takewhile(lambda item: item != "\n" and not _is_text(item), self.items)
        return r"\ufeff?+[^\S\n]*+" + "".join(map(loosely, first_line)).removesuffix(r" *+\t")

    def wanted(self, at: int) -> str:
        """What an item matches, for a message."""
        item = self.items[at] if at < len(self.items) else "\n"
        if isinstance(item, str):
            return {" ": "a space", "\t": "a tab", "\n": "the end of the line"}.get(item, f"`{item}`")
        what = _WANTED.get(item.shape, "a time" if item.is_time else "")
        return f"{what}{what and ' for '}{{{item.name}}}"

    def _item(self, at: int) -> Item:
        return self.items[at] if 0 <= at < len(self.items) else "\n"

    def _piece(self, at: int) -> str:
        before, item, after = map(self._item, (at - 1, at, at + 1))
        if isinstance(item, Field):
            group = "?:" if item.name == "_" else f"?P<{item.name}>"
            # The text is trimmed later, which is far quicker.
            left, right = (
                f"{self._blank}*+" * (each in _TIGHT and not item.is_text) for each in (before, after)
            )
            return f"{left}({group}{self._shape(item, at)}){right}"
        if item == "\n":
            return r"[^\S\n]*+\n\s*+"
        if item == ":":
            is_label = isinstance(before, Field) and before.name == "speaker"
            return r"(?!(?<=\d):\d)" * is_label + "[:：]"
        if item not in " \t":
            return re.escape(item)
        if _is_text(before):
            return r"\t" if item == "\t" else "" if after in _TIGHT else self._blank
        if item == " " and (before in _TIGHT or after in _TIGHT):
            return f"{self._blank}*+"
        is_last = _is_text(after) and at + 2 == len(self.items)
        gap = f"{self._blank}++" if item == " " else r" *+\t[\t ]*+" if is_last else r" *+\t *+"
        # Editors trim the blanks before an empty text. Without a time, such a line could be any word.
        return rf"(?:{gap}|(?=\r?$))" if is_last and self.is_timed else gap

    def _shape(self, field: Field, at: int) -> str:
        if field.shape.startswith("/"):
            return field.shape[1:-1]
        if field.unit and field.shape != "s":
            return _NUMBER
        if field.shape in SHAPES or field.is_time:
            shape = SHAPES.get(field.shape, SHAPES["time"])
            return shape.replace("[.,]", r"\.") if "," in self.marks and field.is_time else shape
        # One column too many is a slip, not more text.
        columns = "".join(self.marks & {"\t", "|"})
        if field.is_text:
            return r"\S*" if field.name == "word" else rf"[^\n{columns}]*"
        after = self._item(at + 1)
        stops = re.escape(columns + self._mark_beside(at, 1))
        if any(map(_is_text, self.items[:at])):
            stops += re.escape(self._mark_beside(at, -1))
        word = rf"[^\s{stops}]{{1,500}}"
        if field.name == "speaker" and "tier" not in self.fields:
            return rf"(?i:speaker|spk) \d+(?![\d.:,]\d)|{word}(?: {word}){{0,4}}?"
        if after == " " and self._item(at + 2) not in _TIGHT:
            return word
        may_be_empty = field.name not in NAMES or field.name == "speaker"
        return rf"[^\n{stops}]{'*' if may_be_empty else '+'}"

    def _mark_beside(self, at: int, step: int) -> str:
        """The mark that ends a field on one side, and so cannot be part of it."""
        near = self._item(at + step)
        if near == " " and (further := self._item(at + 2 * step)) in _TIGHT - {"("}:
            near = further
        if not isinstance(near, str) or near.isalnum() or near.isspace():
            return ""
        return ":：" if near == ":" else near


def _is_text(item: Item) -> bool:
    return isinstance(item, Field) and item.is_text


def _parsed(typed: str) -> tuple[list[Item], bool]:
    """The items, and whether the text may run on over further lines."""
    if len(typed) > _LONGEST_PATTERN:
        raise ValueError(f"it is longer than {_LONGEST_PATTERN:,} characters")
    items: list[Item] = []
    runs_on, trimmed = False, re.sub(r"[^\S\n]*\n[^\S\n]*", "\n", typed.strip()).removesuffix(r"\n")
    for each in _ITEM.finditer(trimmed):
        if each[0] in ("{", "}"):
            raise ValueError(f"`{each[0]}` opens or closes no field; for the brace itself, double it")
        if each[2] and (each[1] != "text" or each.end() < len(trimmed)):
            raise ValueError("only a {text...} at the very end can run on over further lines")
        runs_on = bool(each[2])
        item = _checked(Field(each[1], each[3] or "")) if each[1] else _ESCAPES.get(each[0], each[0][0])
        if items and all(isinstance(one, Field) and not one.shape for one in (items[-1], item)):
            raise ValueError(f"nothing parts {each[0]} from the field before it")
        if not item == "\n" == (items or ["\n"])[-1]:
            items.append(item)
    _require_roles([each.name for each in items if isinstance(each, Field) and each.name != "_"])
    return items, runs_on


def _checked(field: Field) -> Field:
    name, shape = field
    if not name.isidentifier():
        raise ValueError(f"{{{name}}} cannot be a field's name")
    if name not in _ROLES and name not in ("_", "normalized_text", "time_of_day"):
        meant = _OTHER_NAMES.get(name.lower()) or nearest_name(name, _ROLES, 80)
        if meant:
            raise ValueError(f"did you mean {{{meant}}}? If not, give {{{name}}} a name less like it")
    is_unit = shape in _UNITS or bool(re.fullmatch("[1-9][0-9]{0,8}", shape))
    is_expression = len(shape) > 2 and shape[0] == shape[-1] == "/"
    if shape and not (is_expression or shape in SHAPES or (is_unit and name in TIMES)):
        units = "a unit (s, ms, min, or samples a second, as in 16000), " * (name in TIMES)
        raise ValueError(f"after `{name}:` comes {units}a shape ({', '.join(SHAPES)}) or /an expression/")
    return field


def _require_roles(names: Sequence[str]) -> None:
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"it has {{{twice}}} twice; write {{_}} for what is to be passed over")
    if ("text" in names) == ("word" in names):
        raise ValueError("it needs one {text}, as in `{start} {end} {speaker}: {text}`")
    if "duration" in names and "start" not in names:
        raise ValueError("{duration} needs a {start}")
    if "word" in names and not {"start", "end"} & set(names):
        raise ValueError("{word} is for timed words, and needs a {start} or an {end}")
