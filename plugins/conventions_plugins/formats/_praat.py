"""Praat's text files, which are a run of numbers and quoted strings. Anything between them is decoration."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from conventions.api import Place, ReadError, Source, parse_time
from conventions.model.source import Span
from conventions.model.time import parse_times
from conventions_plugins.formats._trigraphs import shown, unescape

# Decoration is a comment, or anything that opens neither a string nor, after a blank or `=`, a number.
_DECORATION = r'[^"!0-9.+-]*+(?:(?:(?<=[^\s=])[0-9.+-]++|![^\r\n]*+)[^"!0-9.+-]*+)*+'
_ITEM = re.compile(rf'({_DECORATION})("[^"]*+(?:""[^"]*+)*+"|[0-9.+-][^\s"!]*+|"|\Z)')


class Items:
    """A cursor over the file's numbers and strings."""

    def __init__(self, source: Source) -> None:
        self.source, self._pieces = source, _ITEM.split(source.text)
        self._items = list(filter(None, self._pieces[2::3]))
        self.at = 0
        """The item that comes next."""

    @property
    def exhausted(self) -> bool:
        return self.at == len(self._items)

    def count(self, what: str) -> int:
        return int(self._take("[0-9]{1,11}", what))

    def time(self) -> int:
        try:
            return parse_time(self._take('[^"]+', "a time"))
        except ValueError as error:
            raise self.error(str(error)) from None

    def string(self, what: str) -> str:
        return shown(self._take('(?s)".*"', what)[1:-1])

    def _take(self, pattern: str, what: str) -> str:
        if self.exhausted or not re.fullmatch(pattern, self._items[self.at]):
            raise self.unexpected(what)
        self.at += 1
        return self._items[self.at - 1]

    def labels(self, count: int, times: int) -> tuple[list[list[int]], list[str]]:
        """The next `count` labels, each with this many times before it, which are given as columns."""
        step = times + 1
        *numbers, strings = (self._items[self.at + n : self.at + count * step : step] for n in range(step))
        texts = [shown(each[1:-1]) for each in strings if each[0] == '"' != each]
        if len(texts) == count:
            with suppress(ValueError):
                columns = list(map(parse_times, numbers))
                self.at += count * step
                return columns, texts
        # One of them is wrong, so reading each in turn ends with the error.
        while True:
            for _ in range(times):
                self.time()
            self.string("a label in quotes")

    def error(self, cause: str) -> ReadError:
        """For the item that was taken last."""
        return self.source.error(cause, self.span(self.at - 1)[0])

    def unexpected(self, what: str) -> ReadError:
        """The error for the item that comes next."""
        if self.exhausted or self._items[self.at] == '"':
            cause = f"the file ends where {what} should be; it may have been cut short"
            return self.source.error(cause, len(self.source.text.rstrip()))
        found, before = self._items[self.at], self._pieces[3 * self.at + 1]
        if self.at and self._items[self.at - 1][0] == '"' == found[0] and not re.search("[\r\n]", before):
            return self.error(f'expected {what}; a quote inside a label is typed twice, as ""')
        shown_as = "a label" if found[0] == '"' else f"`{found[:40]}`"
        return self.source.error(f"expected {what}, not {shown_as}", self.span(self.at)[0])

    def span(self, item: int) -> Span:
        return self._offsets[3 * item + 1], self._offsets[3 * item + 2]

    def place(self, first: int, times: int) -> Place:
        """Of the label whose times start at an item."""
        start, end, (opening, closing) = (
            self.span(first),
            self.span(first + times - 1),
            self.span(first + times),
        )
        escapes = unescape(self._items[first + times][1:-1])[1]
        anchors = tuple((in_text, opening + 1 + typed) for in_text, typed in escapes)
        return Place((start[0], closing), (opening + 1, closing - 1), None, start, end, anchors)

    @cached_property
    def _offsets(self) -> list[int]:
        """Where each piece ends."""
        return list(accumulate(map(len, self._pieces)))
