"""Cutting a file into the records of a layout, and saying why a line is none."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate, islice
from typing import Any, TypeVar

from conventions.io.headings import HEADINGS
from conventions.io.structure import FOOTER
from conventions.model.source import Source
from conventions.support.errors import ReadError
from conventions_plugins.formats._labels import SPEAKER, header_end
from conventions_plugins.formats._layout_pattern import Field, LayoutPattern
from conventions_plugins.formats._mistyped_times import is_mistyped

Found = TypeVar("Found")

_COMMENT = r"#(?: .*)?|;;.*|sep=."
_STAMP = r"\d[\d:;.,]{0,12}[:;.][\dOo]+;?"
_BLANKS = r"[^\S\n]*+"
_NO_LETTER = r"[ -@\[-`{-~]"
LONGEST_TITLE = 30
_MOST_SPEAKERS = 100


class Layout:
    """A pattern, ready to match. That of a user may hold any expression, so it is given a time-out."""

    def __init__(self, pattern: LayoutPattern, name: str = "", skip: str = "") -> None:
        self.pattern, self.name = pattern, name
        # A line that runs on may start with any mark, and so may a record.
        has_comments = not pattern.runs_on and pattern.items[0] not in ("#", ";")
        self.skip = "|".join(filter(None, [skip, _COMMENT * has_comments]))

    def __str__(self) -> str:
        return f"the {self.name} layout" if self.name else "the layout"

    @cached_property
    def record(self) -> Any:
        """Raises a `ValueError` for a bad expression."""
        return self.compiled(self.pattern.expression())

    @cached_property
    def outline(self) -> re.Pattern[str]:
        """Matches where `record` does, and at some other lines. It is far quicker to compile."""
        return re.compile(self.pattern.outline())

    def compiled(self, expression: str) -> Any:
        if self.name:
            return re.compile(expression, re.MULTILINE)

        from conventions.support.patterns import compiled

        return compiled(expression, re.MULTILINE)


class LayoutRecords:
    """A file's records as columns of text, and the gaps between them."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self.source, self.layout, self._pattern = source, layout, layout.pattern
        self._text = text = _matchable(source.text, layout)
        record = layout.record
        parts: list[str] = self._in_time(partial(record.split, text))
        step = record.groups + 1
        self.columns = {
            name: parts[record.groupindex[name] :: step] for name in self._pattern.fields if name != "_"
        }
        self._above, *self._gaps = parts[::step]
        self._first = self._header_rows()
        if self._first:
            self._above = text[: self._matches[self._first - 1].end()] + self._gaps[self._first - 1]
            self.columns = {name: cells[self._first :] for name, cells in self.columns.items()}
            del self._gaps[: self._first]
        name = self._pattern.text
        if self._pattern.runs_on:
            self.columns[name] = list(map(str.__add__, self.columns[name], self._gaps))
        self._untrimmed = self.columns[name]
        self.columns = {name: list(map(str.strip, cells)) for name, cells in self.columns.items()}
        self.texts = self.columns[name]

    def __len__(self) -> int:
        return len(self._gaps)

    @property
    def title(self) -> list[str]:
        """The words above the first record."""
        return [word for word in self._above.split() if any(map(str.isalnum, word))]

    @property
    def odd_lines(self) -> int:
        """How many lines are in no record, or look like a mistyped one."""
        between = "\n".join(self._gaps).rstrip()
        odd = (
            len(self._slip.findall(between)) if self._pattern.runs_on else len(self._filled.findall(between))
        )
        return odd + len(self._filled.findall(self._above)) * (self._fault_above() is not None)

    def span(self, row: int, field: str | None = None) -> tuple[int, int]:
        """Of a field, or of a whole record."""
        match = self._matches[self._first + row]
        if field is None:
            return match.start(), max(match.end(), self.span(row, self._pattern.text)[1])
        cell, start = self.columns[field][row], match.start(field)
        typed = self._untrimmed[row] if field == self._pattern.text else match[field]
        start += typed.index(cell[:1])
        return start, start + len(cell)

    def require_every_line(self) -> None:
        """Raises a `ReadError` for the first line that does not fit."""
        if (offset := self._fault_above()) is not None:
            raise self._error(offset)
        odd = self._slip if self._pattern.runs_on else self._filled
        if odd.search("\n".join(self._gaps).rstrip()):
            row, found = next(
                (row, found) for row, gap in enumerate(self._gaps) if (found := odd.search(gap))
            )
            raise self._error(self._matches[self._first + row].end() + found.start())
        if (offset := self._mistyped_time()) is not None:
            raise self._error(offset)

    def _mistyped_time(self) -> int | None:
        """The start of a line, in a title or a text, that is a record but for its time."""
        pattern = self._pattern
        gaps = [self._above, *(self._gaps if pattern.runs_on else ())]
        between = "\n".join(gaps)
        if not (pattern.is_timed and self._gaps and re.search(r"[\d?xX]", between)):
            return None
        loose = self.layout.compiled(pattern.with_any_times())
        starts = list(accumulate((len(gap) + 1 for gap in gaps), initial=0))
        times = [field for field in pattern.fields.values() if field.is_time and field.name != "_"]
        for line in self._in_time(lambda **limit: list(loose.finditer(between, **limit))):
            row = bisect_right(starts, line.start()) - 1
            offset: int = line.start() - starts[row]
            # A title may have a number, as in `Interview 001`, and a whole text may be one.
            is_whole_text = row > 0 and pattern.is_text_below and _is_one_line(gaps[row])
            if (row == 0 or is_whole_text) and line[0].split()[-1].isdecimal():
                continue
            if any(is_mistyped(line[name], shape, self.columns[name], row) for name, shape in times):
                return offset + (self._matches[row - 1].end() if row else 0)
        return None

    @cached_property
    def _matches(self) -> list[re.Match[str]]:
        return self._in_time(lambda **limit: list(self.layout.record.finditer(self._text, **limit)))

    def _in_time(self, search: Callable[..., Found]) -> Found:
        """Calls `search`, with a `timeout` if the layout is a user's."""
        if self.layout.name:
            return search()

        from conventions.support.patterns import seconds_allowed, within

        try:
            return within(seconds_allowed(len(self._text) // 10), lambda seconds: search(timeout=seconds))
        except TimeoutError:
            cause = "the layout timed out; simplify it, where a repeat inside a repeat is the usual cause"
            raise ReadError(self.source.path, cause) from None

    def _header_rows(self) -> int:
        """How many of the first records only look like records: `Date: 3 May`, or the columns' headings."""
        if not self._gaps:
            return 0
        pattern = self._pattern
        if pattern.is_timed:
            return 0
        if _are_headings(cells[0] for cells in self.columns.values()):
            return 1
        # A spreadsheet's title has the empty cells of its row after it.
        labels, texts = self.columns.get("speaker") or self.columns.get("id"), self.columns[pattern.text]
        if labels and not (pattern.runs_on or texts[0].strip()) and texts[1:]:
            is_title = labels.count(labels[0]) == 1 and not re.search(r"\d", labels[0])
            return is_title + (is_title and _are_headings(cells[1] for cells in self.columns.values()))
        end = header_end(self._text) if ":" in pattern.marks and "speaker" in pattern.fields else 0
        return sum(1 for match in self._matches if match.start() < end) if end else 0

    @cached_property
    def _filled(self) -> re.Pattern[str]:
        """Matches at the start of a line that holds something. A spreadsheet's empty row does not."""
        separators = re.escape("".join(self._pattern.marks & set(",;|")))
        return re.compile(rf"^(?:[^\S\n]|[\ufeff\x1a{separators}])*+.", re.MULTILINE)

    @cached_property
    def _slip(self) -> re.Pattern[str]:
        """Matches at the start of a line that is more like a mistyped record than like words."""
        return _slip_of(
            self._pattern, tuple(islice(dict.fromkeys(self.columns.get("speaker", ())), _MOST_SPEAKERS))
        )

    def _fault_above(self) -> int | None:
        """The start of a line above the first record that is no title."""
        above, pattern = self._above, self._pattern
        lines = [
            found.start() for found in self._filled.finditer(above, header_end(above) * bool(self._gaps))
        ]
        if not lines or (self._first and self._gaps):
            return None
        if not self._gaps or len(lines) > LONGEST_TITLE:
            return lines[0]
        # Without times, only a blank line tells a title from a record that has lost its label.
        may_be_title = pattern.is_timed or pattern.runs_on or re.search(r"\n[^\w\n]*+\n\s*+\Z", above[-500:])
        for offset in lines:
            line = above[offset : offset + 500].partition("\n")[0]
            if _are_headings(re.split(r"[\t,;|]" if pattern.marks & set("\t,;|") else r"[\s:]+", line)):
                continue
            if not may_be_title or self._is_like_record(line, offset):
                return offset
        return None

    def _is_like_record(self, line: str, offset: int) -> bool:
        pattern = self._pattern
        has_columns = any(mark in line.strip(" \r\t|") for mark in pattern.marks & {"\t", "|"})
        matched = pattern.items[: self._progress(offset)[0]]
        has_time = any(isinstance(each, Field) and each.is_time for each in matched)
        # The title of a meeting's notes may well give the time of day.
        has_time = has_time or (
            pattern.is_timed and not pattern.runs_on and bool(re.search(rf"{_STAMP}|\d \d", line))
        )
        return has_columns or has_time or bool(self._slip.match(line))

    def _progress(self, offset: int) -> tuple[int, int]:
        """How many of the pattern's items match from the start of a line, and where they end."""
        pieces, done = self._pattern.pieces(), (0, offset)
        for count in range(1, len(pieces) + 1):
            opening = self.layout.compiled("".join(pieces[:count]))
            found = self._in_time(partial(opening.match, self._text, offset))
            if not found:
                break
            done = count, found.end()
        return done

    def _error(self, offset: int) -> ReadError:
        count, end = self._progress(offset)
        items = self._pattern.items
        # Where a text or a name took the whole line, it is the mark after it that is missing.
        count += items[count : count + 1] == [" "] and isinstance(items[count + 1], str)
        rest = self._text[end : end + 30].partition("\n")[0].strip()
        found = f"`{rest}`" if rest else "the end of the line"
        column = self.source.position(end)[1]
        cause = (
            f"expected {self._pattern.wanted(count)} at column {column}, and found {found};"
            f" {self.layout} is `{self._pattern.shown}`"
        )
        if self.layout.name:
            cause += "; correct the line, or give another with --layout"
        return self.source.error(cause, end)


@lru_cache(maxsize=8)
def _slip_of(pattern: LayoutPattern, speakers: tuple[str, ...]) -> re.Pattern[str]:
    first, known = pattern.items[0], "|".join(map(re.escape, speakers))
    has_times, has_names = pattern.is_timed, bool(speakers)
    signs = {
        FOOTER: pattern.runs_on,
        # A time that has lost a bracket, or that has no word beside it.
        rf"{_NO_LETTER}{{0,3}}{_STAMP}\]|\[{_STAMP}|{_STAMP}\)?{_BLANKS}(?:$|(?:{SPEAKER}):|\d)": has_times,
        rf"(?={_NO_LETTER}{{0,20}}[:;\]]){_NO_LETTER}{{0,20}}\d\]?{_BLANKS}$": has_times,
        rf"{re.escape(str(first))} ?\d": has_times and isinstance(first, str),
        # Any name with a time.
        rf"\[?(?:{SPEAKER})[^\w\n]{{1,4}}{_STAMP}[\])]?(?::|{_BLANKS}$)": has_times and has_names,
        rf"[^\n]{{1,60}}(?:\] |  ){_STAMP}{_BLANKS}$": has_times and has_names and pattern.is_text_below,
        # A known name with a label's marks, or with no word after it.
        rf"{_NO_LETTER}{{0,20}}(?:{known})(?:\*\*|\]|{_BLANKS}[:;：]|[\d\[\](): \t\r]*+$)": has_names,
        rf"\**+(?:{SPEAKER})\**+:(?!\d)": has_names and ":" in pattern.marks,
        rf"\*\*(?:{SPEAKER}) ?\*\* ": has_names and first == "*",
    }
    either = "|".join(sign for sign, applies in signs.items() if applies) or "(?!)"
    return re.compile(rf"^{_BLANKS}(?=\S)(?:{either})", re.MULTILINE)


def _is_one_line(text: str) -> bool:
    return bool(re.fullmatch(r"\s*+.*+\s*+", text))


def _matchable(text: str, layout: Layout) -> str:
    """The text with a line feed at each line's end, and blanks for the lines to skip. No offset changes."""
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    if layout.skip:
        # A search for a line feed is many times quicker than one for a line's start.
        skipped = rf"\n(\ufeff?(?:{layout.skip})[^\S\n]*+)(?![^\n])"
        text = re.sub(skipped, lambda line: "\n" + " " * len(line[1]), f"\n{text}")[1:]
    return text


def _are_headings(cells: Iterable[str]) -> bool:
    names: Sequence[str] = [cell.strip().lower().replace(" ", "_") for cell in cells]
    roles = {role for role, headings in HEADINGS.items() for name in names if name in headings}
    return "text" in roles and len(roles) > 1
