"""Praat's TextGrids, in the long, short and chronological text forms."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from conventions.api import Document, Format, Holds, Reading, Source, Utterance, Writer, format_time
from conventions.extension.format import Files
from conventions.model.source import Edit, Span
from conventions_plugins.formats._praat import Items
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._tiers import POINTS, FileTier, document_of, unused_name, without_overlaps
from conventions_plugins.formats._trigraphs import escape
from conventions_plugins.formats._writing import Interval, with_pauses

_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_TIMES_OF_A_LABEL = {"IntervalTier": 2, "TextTier": 1}


class _Grid(NamedTuple):
    items: Items
    start: int
    end: int
    tiers: list[FileTier]
    is_chronological: bool


class _TextGridWriter(Writer):
    files = Files.PER_RECORDING
    suffix = ".TextGrid"

    def write(self, document: Document) -> str:
        tiers = [each[1:] for each in without_overlaps(document, "textgrid")] or [("speech", [])]
        start = min([0, *(intervals[0].start for _, intervals in tiers if intervals)])
        end = max([start + 1, *(intervals[-1].end for _, intervals in tiers if intervals)])
        heading = (
            f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = {format_time(start, 0)}\n'
            f"xmax = {format_time(end, 0)}\ntiers? <exists>\nsize = {len(tiers)}\nitem []:\n"
        )
        return heading + "".join(
            _tier_text(number, name, _spelled(intervals, start, end, {}), long=True)
            for number, (name, intervals) in enumerate(tiers, 1)
        )


class TextGrid(Format):
    name = "textgrid"
    patterns = ("*.textgrid",)
    holds = Holds.TIMES | Holds.SPEAKERS | Holds.WORD_TIERS | Holds.PAUSES
    writer = _TextGridWriter

    def fits(self, source: Source) -> bool:
        return bool(re.match(rf'\s*(?:(?:File type = )?"ooTextFile|"{_CHRONOLOGICAL})', source.text))

    def read(self, source: Source, reading: Reading) -> Document:
        if not self.fits(source):
            raise source.error('is not a TextGrid saved as text, which starts `File type = "ooTextFile"`', 0)
        return document_of(source, _read_grid(source).tiers, reading)

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        return super().replace_text(utterance, characters, escape(text))

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        tier, index = utterance.tier, utterance.index
        # The outer edges are the tier's own, and Praat allows no interval without length.
        if edge == "start":
            movable = index > 0 and time < tier.ends[index]
        else:
            movable = index < len(tier) - 1 and time > tier.starts[index]
        return super().replace_time(utterance, edge, time) if movable else []

    def add_tier(self, document: Document, name: str, spans: Sequence[tuple[int, int, str]]) -> list[Edit]:
        source = document.source
        grid = _read_grid(source)
        if not grid.tiers:
            return []
        name, number = unused_name(name, [tier.name for tier in grid.tiers]), len(grid.tiers) + 1
        first, last, size = grid.items.number_spans(1 if grid.is_chronological else 2)
        inside = [Interval(max(start, grid.start), min(end, grid.end), text) for start, end, text in spans]
        # The grid's edges may have more decimals than a microsecond's.
        typed = {grid.start: source.text[slice(*first)], grid.end: source.text[slice(*last)]}
        rows = _spelled([each for each in inside if each.start < each.end], grid.start, grid.end, typed)
        edits = [Edit(*size, str(number))]
        if grid.is_chronological:
            _, after_tiers = grid.items.number_spans(2 * number - 1)[1]
            heading = f'"IntervalTier" {_quoted(name)} {typed[grid.start]} {typed[grid.end]}'
            edits.append(Edit(after_tiers, after_tiers, source.line_end + heading))
            added = "".join(f"{number} {start} {end}\n{text}\n" for start, end, text in rows)
        else:
            added = _tier_text(number, name, rows, long="xmin" in source.text[: first[0]])
        added = "\n" * (source.text[-1] not in "\r\n") + added
        return [*edits, Edit(len(source.text), len(source.text), added.replace("\n", source.line_end))]


def _read_grid(source: Source) -> _Grid:
    items = Items(source)
    is_chronological = items.string("the file's type") == _CHRONOLOGICAL
    if not is_chronological and (kind := items.string("the object's class")) != "TextGrid":
        raise source.error(f"holds a Praat `{kind[:40]}`, not a TextGrid", 0)
    start, end = items.time(), items.time()
    size = 0 if items.exhausted and "<absent>" in source.text else items.count("the number of tiers")
    tiers = list(_chronological_tiers(items, size) if is_chronological else _tiers(items, size))
    if not items.exhausted:
        raise items.unexpected("the end of the file, as the sizes above it promise")
    return _Grid(items, start, end, tiers, is_chronological)


def _tier_heading(items: Items) -> tuple[str, int]:
    """The tier's name, and how many times each of its labels has."""
    kind = items.string("the next tier, as the size of the last one promises")
    if kind not in _TIMES_OF_A_LABEL:
        raise items.source.error(f"`{kind[:40]}` is not a kind of tier", items.start_of(items.at - 1))
    name = items.string("the tier's name")
    items.time()
    items.time()
    return name, _TIMES_OF_A_LABEL[kind]


def _tiers(items: Items, size: int) -> Iterator[FileTier]:
    for _ in range(size):
        name, times = _tier_heading(items)
        count = items.count("the number of the tier's labels")
        yield _tier(items, name, range(items.at, items.at + count), *items.labels(count, times))


def _chronological_tiers(items: Items, size: int) -> Iterator[FileTier]:
    headings = [_tier_heading(items) for _ in range(size)]
    found: list[list[tuple[int, list[int], str]]] = [[] for _ in headings]
    while not items.exhausted:
        number = items.count("a tier's number")
        if not 1 <= number <= size:
            raise items.source.error(f"there is no tier {number}", items.start_of(items.at))
        times = [items.time() for _ in range(headings[number - 1][1])]
        found[number - 1].append((items.at, times, items.string("a label in quotes")))
    for (name, count), rows in zip(headings, found, strict=True):
        columns = [[row[1][column] for row in rows] for column in range(count)]
        yield _tier(items, name, [row[0] for row in rows], columns, [row[2] for row in rows])


def _tier(items: Items, name: str, at: Sequence[int], times: list[list[int]], texts: list[str]) -> FileTier:
    """`at` has each label's item."""
    rows = Rows(items.source, texts, lambda row: items.place(at[row], len(times)), None, times[0], times[-1])
    if len(times) == 1:
        return FileTier(name, rows, content=POINTS)
    # A part that Praat cut from a longer grid may start at any time.
    return FileTier(name, rows, covers_all_time=times[0][:1] == [0])


def _quoted(text: str) -> str:
    return f'"{escape(text)}"'


def _spelled(
    labels: list[Interval], first: int, last: int, typed: dict[int, str]
) -> list[tuple[str, str, str]]:
    """The labels and the pauses between them, as they are typed."""
    return [
        (typed.get(start) or format_time(start, 0), typed.get(end) or format_time(end, 0), _quoted(text))
        for start, end, text, _ in list(with_pauses(labels, first, last)) or [Interval(first, last)]
    ]


def _tier_text(number: int, name: str, rows: list[tuple[str, str, str]], long: bool) -> str:
    if not long:
        heading = ['"IntervalTier"', _quoted(name), rows[0][0], rows[-1][1], str(len(rows))]
        return "".join(f"{line}\n" for row in (heading, *rows) for line in row)
    return (
        f'    item [{number}]:\n        class = "IntervalTier"\n        name = {_quoted(name)}\n'
        f"        xmin = {rows[0][0]}\n        xmax = {rows[-1][1]}\n        intervals: size = {len(rows)}\n"
    ) + "".join(
        f"        intervals [{index}]:\n            xmin = {start}\n            xmax = {end}\n"
        f"            text = {text}\n"
        for index, (start, end, text) in enumerate(rows, 1)
    )
