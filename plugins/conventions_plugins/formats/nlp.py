"""Rev's token files: a word on each line, with its speaker, times and punctuation between bars."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, compress, count, pairwise
from math import isclose
from operator import add, ne

from conventions.extension.format import Format, Reading
from conventions.io.headings import TOTALS, heading_key
from conventions.io.tables import is_header_again
from conventions.model.document import Document
from conventions.model.identity import Recording, Side
from conventions.model.left_out import WORD
from conventions.model.source import Edit, Place, Source, Span
from conventions.model.tier import Utterance
from conventions.model.time import format_time
from conventions.support.errors import ReadError
from conventions_plugins.formats._fields import Columns, read_column, read_lines, without_marks
from conventions_plugins.formats._pieces import Piece, piece_at, place_of_pieces
from conventions_plugins.formats._rows import Owner, Rows
from conventions_plugins.formats._word_times import (
    TierWithWords,
    add_word_times,
    filled_times,
    sentence_bounds,
)
from conventions_plugins.formats._writing import share_time

_HEADER = re.compile(
    r"(?i)(?<![^\r\n])(?=(?:[^|\r\n]*+\|)*[ \t]*token[ \t]*(?![^|\r\n]))[^|\r\n]*+\|[^\r\n]*+"
)
_EXAMPLE = "token|speaker|ts|endTs|punctuation|case|tags"
_WORD_PARTS = ("prepunctuation", "token", "punctuation")
_READ = (*_WORD_PARTS, "speaker", "ts", "endts")
_LONGEST_TITLE = 2_000


def _rows_below(source: Source, header: re.Match[str]) -> str:
    """With a blank line for the header of each file that was joined to this one."""

    def cells(line: re.Match[str]) -> list[str]:
        return [cell.strip() for cell in line[0].rstrip("| \t").split("|")]

    def unless_header(line: re.Match[str]) -> str:
        is_header = is_header_again(source, header.end() + line.start(), cells(line), cells(header))
        return " " if is_header else line[0]

    rows = without_marks(source.text[header.end() :])
    return _HEADER.sub(unless_header, rows) if "token" in rows.lower() else rows


class _Tokens:
    """The lines below the header, as columns."""

    def __init__(self, source: Source) -> None:
        self.source = source
        if not (header := _HEADER.search(source.text, 0, _LONGEST_TITLE)):
            raise source.error(f"expected a header with bars between its names, as in `{_EXAMPLE}`", 0)
        heading, rest = header[0], _rows_below(source, header)
        self.headings = [heading_key(each) for each in heading.split("|")]
        self._present = [name for name in _READ if name in self.headings]
        if twice := [name for name in self._present if self.headings.count(name) > 1]:
            raise source.error(f"two columns are headed `{twice[0]}`", header.start())
        first_row = re.split("[\r\n]", rest[:_LONGEST_TITLE].lstrip(), maxsplit=1)[0].split("|")
        # Some tools leave out the last columns, or end each row with a bar.
        if len(first_row) > max(map(self.headings.index, self._present)) and not any(
            first_row[len(self.headings) :]
        ):
            self.headings = (self.headings + [""] * len(first_row))[: len(first_row)]
        # Blank lines stand in for the header, so that the others keep their numbers.
        above = Source(source.path, source.text[: header.start()])
        self.title = above.text.split()
        body = Source(source.path, "\n" * (len(above.lines) - 1) + rest)
        lines, found = read_lines(body, self._split, [None] * len(self._present), comments=())
        columns = dict(zip(self._present, found, strict=True))
        words = columns["token"]
        words = list(map(add, columns["prepunctuation"], words)) if "prepunctuation" in columns else words
        columns["word"] = list(map(add, words, columns["punctuation"])) if "punctuation" in columns else words
        if "" in (kept := columns["word"]):
            # Rows of nothing but bars.
            lines = list(compress(lines, kept))
            columns = {name: list(compress(cells, kept)) for name, cells in columns.items()}
        self.has_totals = self._ends_with_totals(lines)
        if self.has_totals:
            lines, columns = lines[:-1], {name: cells[:-1] for name, cells in columns.items()}
        self.lines, self.words = lines, columns["word"]
        self.speakers, self._marks, *times = (
            columns.get(name, [""] * len(lines)) for name in ("speaker", "punctuation", "ts", "endts")
        )
        self.starts, self.ends = self._times(*times)

    def _split(self, block: str) -> Columns:
        width = len(self.headings)
        # No text holds a zero byte, so one can stand for each line's end.
        cells = block.replace("\n", "|\0|").split("|")[:-1]
        if len(cells) % (width + 1) or cells[width :: width + 1] != ["\0"] * block.count("\n"):
            raise ValueError(f"expected {width} fields with `|` between them, as other lines have")
        columns = [cells[self.headings.index(name) :: width + 1] for name in self._present]
        return (
            [list(map(str.strip, each)) for each in columns] if " " in block or "\t" in block else [*columns]
        )

    def _ends_with_totals(self, lines: Sequence[int]) -> bool:
        """Whether the last row is a spreadsheet's sums. The word `total` has cells like the others'."""
        typed = self.source.lines
        if len(lines) < 2 or heading_key(typed[lines[-1]].strip("| \t").partition("|")[0]) not in TOTALS:
            return False
        rows = (map(str.strip, typed[line].split("|")) for line in lines)
        columns = dict(zip(self.headings, zip(*rows, strict=True), strict=True))
        if any(columns[name][-1] for name in ("prepunctuation", "punctuation") if name in columns):
            return False
        # A word may well lack its times or a stop.
        others = (cells for name, cells in columns.items() if name not in (*_WORD_PARTS, "ts", "endts"))
        return (
            any(all(cells[:-1]) and not cells[-1] for cells in others)
            or _is_summed(columns.get("speaker", ()))
            or all(_is_summed(columns.get(name, ())) for name in ("ts", "endts"))
        )

    def _times(self, starts: list[str], ends: list[str]) -> tuple[list[int], list[int]]:
        if not (any(starts) or any(ends)):
            return [], []
        if all(starts) and all(ends):
            return read_column(self.source, starts, self.lines), read_column(self.source, ends, self.lines)
        for row in compress(count(), map(ne, map(bool, starts), map(bool, ends))):
            raise ReadError(
                self.source.path, "expected both `ts` and `endTs`, or neither", self.lines[row] + 1
            )
        # An alignment leaves the words that it could not find with no times.
        first, last = (
            read_column(self.source, [cell or "0" for cell in each], self.lines) for each in (starts, ends)
        )
        times = [
            (start, end) if typed else None for typed, start, end in zip(starts, first, last, strict=True)
        ]
        filled = filled_times(self.words, times, (0, max(last)))
        return [each.start for each in filled], [each.end for each in filled]

    def utterance_bounds(self) -> list[int]:
        return sentence_bounds(self._marks, self.speakers, self.starts, self.ends)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each word starts, if all are joined with blanks."""
        return list(accumulate((len(word) + 1 for word in self.words), initial=0))

    def cells(self, row: int) -> dict[str, Piece]:
        line = self.lines[row]
        typed = without_marks(self.source.lines[line]).split("|")
        starts = accumulate((len(cell) + 1 for cell in typed), initial=self.source.line_starts[line])
        return dict(zip(self.headings, map(piece_at, typed, starts), strict=False))

    def place(self, first: int, last: int) -> Place:
        """Of the words from `first` up to `last`."""
        rows = list(map(self.cells, range(first, last)))
        record = self.source.line_span(self.lines[first])[0], self.source.line_span(self.lines[last - 1])[1]
        pieces = (cells[name] for cells in rows for name in _WORD_PARTS if name in cells)
        place = place_of_pieces(" ".join(self.words[first:last]), pieces, record)
        return (
            place._replace(start=rows[0]["ts"][1].text, end=rows[-1]["endts"][1].text)
            if self.starts
            else place
        )

    def lines_for(self, rows: range, words: list[str]) -> list[str]:
        """The lines that hold `words` in place of some rows' words. They share those rows' time."""
        old = [{name: text for name, (text, _) in self.cells(row).items()} for row in rows]
        new = [dict(old[min(at, len(old) - 1)]) for at in range(len(words))]
        for cells, word in zip(new, words, strict=True):
            for name in filter(cells.__contains__, ("prepunctuation", "punctuation")):
                mark = cells[name].strip()
                rest = word.removeprefix(mark) if name == "prepunctuation" else word.removesuffix(mark)
                if (
                    name == "punctuation"
                    and not mark
                    and word[:-1] == cells["token"]
                    and word[-1] in ",.?!;:"
                ):
                    rest, mark = word[:-1], word[-1]
                cells[name], word = (mark, rest) if rest and rest != word else ("", word)
            cells["token"] = word
        if len(new) != len(old) and old[0].get("ts", "").strip():
            shares = share_time(self.starts[rows[0]], self.ends[rows[-1]], words)
            for cells, (start, end, *_) in zip(new, shares, strict=True):
                cells["ts"], cells["endts"] = format_time(start, 1), format_time(end, 1)
        return ["|".join(cells[name] for name in self.headings) for cells in new]


def _is_summed(cells: Sequence[str]) -> bool:
    """Whether the last number is the sum of the others, and not merely the next in turn."""
    try:
        *others, last = (float(cell.replace(",", ".") or 0) for cell in cells)
    except ValueError:
        return False
    return last > max(others) + 1 and isclose(last, sum(others), abs_tol=0.05)


# Fixes ask about the file that was read last.
_tokens = lru_cache(maxsize=1)(_Tokens)


class Nlp(Format):
    name = "nlp"
    patterns = ("*.nlp",)
    convention = "written"
    convention_is_certain = False
    checks_own_lines = True
    moves_times = False

    def is_declared_by(self, source: Source) -> bool:
        header = _HEADER.match(source.text, 0, _LONGEST_TITLE)
        return bool(header and "speaker" in header[0].lower())

    def read(self, source: Source, reading: Reading) -> Document:
        tokens = _tokens(source)
        bounds = tokens.utterance_bounds()
        spans = list(pairwise(bounds))
        rows = Rows(
            source, [" ".join(tokens.words[a:b]) for a, b in spans], lambda row: tokens.place(*spans[row])
        )
        if tokens.starts:
            starts, ends = [tokens.starts[a] for a, _ in spans], [tokens.ends[b - 1] for _, b in spans]
            rows = rows._replace(starts=starts, ends=ends)
        side = Side(Recording.of_file(source))
        speakers = [tokens.speakers[first] for first, _ in spans]
        document = rows.document(
            speakers, lambda speaker: Owner(speaker, side), self.convention, TierWithWords
        )
        document.left_out[WORD, f"above the header of {source.path}"] = len(tokens.title)
        document.left_out[WORD, f"in the row of totals of {source.path}"] = int(tokens.has_totals)
        if tokens.starts:
            words = Rows(
                source, tokens.words, lambda n: tokens.place(n, n + 1), None, tokens.starts, tokens.ends
            )
            add_word_times(document, lambda: (words, bounds))
        return document

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        source, old = utterance.tier.source, utterance.text
        tokens, (start, end) = _tokens(source), characters
        if "|" in text or len(set(tokens.headings)) < len(tokens.headings):
            return []
        first = bisect_right(tokens.lines, source.position(utterance.place.record[0])[0] - 1) - 1
        offsets, base = tokens.offsets, tokens.offsets[first]
        rows = range(bisect_right(offsets, base + start) - 1, bisect_right(offsets, base + end))
        words = (
            old[offsets[rows.start] - base : start] + text + old[end : offsets[rows.stop] - base]
        ).split()
        # A change that takes in a blank may leave the word on its other side as it is.
        if rows[1:] and words[:1] == [tokens.words[rows[0]]]:
            rows, words = rows[1:], words[1:]
        if rows[1:] and words[-1:] == [tokens.words[rows[-1]]]:
            rows, words = rows[:-1], words[:-1]
        top, bottom = tokens.lines[rows[0]], tokens.lines[rows[-1]]
        if not words:
            return [Edit(source.line_span(top - 1)[1], source.line_span(bottom)[1], "")]
        lines = source.line_end.join(tokens.lines_for(rows, words))
        return [Edit(source.line_starts[top], source.line_span(bottom)[1], lines)]
