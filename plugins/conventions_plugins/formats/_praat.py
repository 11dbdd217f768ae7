"""Praat's text files, which are a run of numbers and quoted strings. Anything between them is decoration."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from conventions.api import Place, ReadError, Source, parse_time
from conventions.model.source import Span, anchors_after
from conventions.model.time import parse_times
from conventions_plugins.formats._fields import parse_spans
from conventions_plugins.formats._trigraphs import escapes_in, shown

_STRING = re.compile(r'"([^"]*+(?:""[^"]*+)*+)"')
_STRING_OR_COMMENT = re.compile(rf"{_STRING.pattern}|![^\r\n]*")
_NUMBER = re.compile(r"(?<![^\s=])[-+.\d]\S*")


class Items:
    """A cursor over the file's items, each a string with the numbers that stand before it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._pieces = _STRING.split(source.text)
        if "!" in "".join(self._pieces[::2]):
            uncommented = _STRING_OR_COMMENT.sub(
                lambda found: " " * len(found[0]) if found[1] is None else found[0], source.text
            )
            self._pieces = _STRING.split(uncommented)
        self._gaps, self._strings = self._pieces[::2], self._pieces[1::2]
        self.at = 0
        """The item that comes next."""
        self._numbers = self._numbers_of(0)

    @property
    def exhausted(self) -> bool:
        return self.at == len(self._strings) and not self._numbers and '"' not in self._gaps[-1]

    def count(self, what: str) -> int:
        text = self._numbers[0][0] if self._numbers else ""
        if not (text.isascii() and text.isdecimal() and len(text) < 12):
            raise self.unexpected(what)
        del self._numbers[0]
        return int(text)

    def time(self) -> int:
        if not self._numbers:
            raise self.unexpected("a time")
        number = self._numbers.pop(0)
        try:
            return parse_time(number[0])
        except ValueError as error:
            raise self.source.error(str(error), self._offsets[2 * self.at] + number.start()) from None

    def string(self, what: str) -> str:
        if self._numbers or self.at == len(self._strings):
            raise self.unexpected(what)
        self._go_to(self.at + 1)
        return shown(self._strings[self.at - 1])

    def labels(self, count: int, times: int) -> tuple[list[list[int]], list[str]]:
        """The next `count` labels, each with this many times before it, which are given as columns."""
        columns: list[list[int]] = [[] for _ in range(times)]
        texts: list[str] = []
        while len(texts) < count:
            for column in columns:
                column.append(self.time())
            texts.append(self.string("a label in quotes"))
            if len(texts) == 1 and (rest := self._regular_times(count - 1, times)):
                columns = [first + others for first, others in zip(columns, rest, strict=True)]
                texts += map(shown, self._strings[self.at : self.at + count - 1])
                self._go_to(self.at + count - 1)
        return columns, texts

    def _regular_times(self, count: int, times: int) -> list[list[int]] | None:
        """Many times faster, where each item is laid out as the first is."""
        if not 0 < count <= len(self._strings) - self.at:
            return None
        layout = self._gaps[self.at].split()
        words, step = ' " '.join(self._gaps[self.at : self.at + count]).split(), len(layout) + 1
        positions = [position for position, word in enumerate(layout) if _NUMBER.match(word)]
        if len(words) != count * step - 1 or set(words[step - 1 :: step]) - {'"'} or len(positions) != times:
            return None
        texts = [words[position::step] for position in positions]
        try:
            return parse_spans(texts[0], texts[1], parse_times) if times == 2 else [parse_times(texts[0])]
        except ValueError:
            return None

    def unexpected(self, what: str) -> ReadError:
        """The error for the cursor's place."""
        if self.at == len(self._strings) and not self._numbers:
            cause = f"the file ends where {what} should be; it may have been cut short"
            return self.source.error(cause, len(self.source.text.rstrip()))
        start, gap = self._offsets[2 * self.at], self._gaps[self.at]
        if gap[:1].strip() or (self.at and not re.search("[\r\n]", gap) and not self._numbers):
            return self.source.error(f'expected {what}; a quote inside a label is typed twice, as ""', start)
        found = self._numbers[0] if self._numbers else None
        offset = start + (found.start() if found else len(gap))
        return self.source.error(
            f"expected {what}, not {f'`{found[0][:40]}`' if found else 'a label'}", offset
        )

    def _numbers_of(self, item: int) -> list[re.Match[str]]:
        return list(_NUMBER.finditer(self._gaps[item]))

    def start_of(self, item: int) -> int:
        """Where the item's string opens."""
        return self._offsets[2 * item + 1]

    def number_spans(self, item: int) -> Sequence[Span]:
        start = self._offsets[2 * item]
        return [(start + number.start(), start + number.end()) for number in self._numbers_of(item)]

    def place(self, item: int, times: int) -> Place:
        first, last = self.start_of(item) + 1, self._offsets[2 * item + 2] - 1
        anchors = anchors_after(escapes_in(self.source.text, (first, last)), first)
        spans = self.number_spans(item)[-times:]
        return Place((spans[0][0], last + 1), (first, last), None, spans[0], spans[-1], anchors)

    @cached_property
    def _offsets(self) -> list[int]:
        """Where each gap and each opening quote stands."""
        lengths = (len(piece) + 2 * (index % 2) for index, piece in enumerate(self._pieces))
        return list(accumulate(lengths, initial=0))

    def _go_to(self, item: int) -> None:
        self.at, self._numbers = item, self._numbers_of(item)
