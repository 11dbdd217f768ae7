"""Praat's TextGrids, in the long, short and chronological text forms."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from conventions.api import Document, Edit, Format, Reading, Source, Span, Utterance, format_time
from conventions_plugins.formats._praat import Items
from conventions_plugins.formats._tiers import POINTS, Layer, Stretch, document_of, lanes, unused_name
from conventions_plugins.formats._trigraphs import escape

_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_TIMES_OF_A_LABEL = {"IntervalTier": 2, "TextTier": 1}


class _Grid(NamedTuple):
    items: Items
    start: int
    end: int
    layers: list[Layer]
    is_chronological: bool


class TextGrid(Format):
    name = "textgrid"
    patterns = ("*.textgrid",)
    suffix = ".TextGrid"
    holds = ("times", "speakers", "rows of words", "blank silences")
    one_recording_a_file = True
    writes_folder = "by default"

    def fits(self, source: Source) -> bool:
        return bool(re.match(rf'\s*(?:(?:File type = )?"ooTextFile|"{_CHRONOLOGICAL})', source.text))

    def read(self, source: Source, reading: Reading) -> Document:
        if not self.fits(source):
            raise source.error('is not a TextGrid saved as text, which starts `File type = "ooTextFile"`', 0)
        return document_of(source, _read_grid(source).layers, reading)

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

    def add_tier(self, document: Document, name: str, spans: Sequence[Stretch]) -> list[Edit]:
        source = document.source
        grid = _read_grid(source)
        if not grid.layers:
            return []
        name, number = unused_name(name, [layer.name for layer in grid.layers]), len(grid.layers) + 1
        first, last, size = grid.items.number_spans(1 if grid.is_chronological else 2)
        inside = [(max(start, grid.start), min(end, grid.end), text) for start, end, text in spans]
        intervals = list(_filled([each for each in inside if each[0] < each[1]], grid.start, grid.end))
        # The grid's edges may have more decimals than a microsecond's.
        typed = {grid.start: source.text[slice(*first)], grid.end: source.text[slice(*last)]}
        edits = [Edit(*size, str(number))]
        if grid.is_chronological:
            _, after_tiers = grid.items.number_spans(2 * number - 1)[1]
            heading = f'"IntervalTier" {_quoted(name)} {typed[grid.start]} {typed[grid.end]}'
            edits.append(Edit(after_tiers, after_tiers, source.line_end + heading))
            lines = [f"{number} {a} {b}\n{text}" for a, b, text in _spelled(intervals, typed)]
            added = "".join(f"{line}\n" for line in lines)
        else:
            added = _tier_text(number, name, intervals, typed, long="xmin" in source.text[: first[0]])
        added = "\n" * (source.text[-1] not in "\r\n") + added
        return [*edits, Edit(len(source.text), len(source.text), added.replace("\n", source.line_end))]

    def write(self, document: Document) -> str:
        tiers = [(name, stretches) for _, name, stretches in lanes(document, self.name)] or [("speech", [])]
        start = min([0, *(stretches[0][0] for _, stretches in tiers if stretches)])
        end = max([start + 1, *(stretches[-1][1] for _, stretches in tiers if stretches)])
        heading = (
            f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = {format_time(start, 0)}\n'
            f"xmax = {format_time(end, 0)}\ntiers? <exists>\nsize = {len(tiers)}\nitem []:\n"
        )
        return heading + "".join(
            _tier_text(number, name, list(_filled(stretches, start, end)), {}, long=True)
            for number, (name, stretches) in enumerate(tiers, 1)
        )


def _read_grid(source: Source) -> _Grid:
    items = Items(source)
    is_chronological = items.string("the file's type") == _CHRONOLOGICAL
    if not is_chronological and (kind := items.string("the object's class")) != "TextGrid":
        raise source.error(f"holds a Praat `{kind[:40]}`, not a TextGrid", 0)
    start, end = items.time(), items.time()
    size = 0 if items.exhausted and "<absent>" in source.text else items.count("the number of tiers")
    layers = list(_chronological_layers(items, size) if is_chronological else _layers(items, size))
    if not items.exhausted:
        raise items.unexpected("the end of the file, as the sizes above it promise")
    return _Grid(items, start, end, layers, is_chronological)


def _tier_heading(items: Items) -> tuple[str, int]:
    """The tier's name, and how many times each of its labels has."""
    kind = items.string("the next tier, as the size of the last one promises")
    if kind not in _TIMES_OF_A_LABEL:
        raise items.source.error(f"`{kind[:40]}` is not a kind of tier", items.start_of(items.at - 1))
    name = items.string("the tier's name")
    items.time()
    items.time()
    return name, _TIMES_OF_A_LABEL[kind]


def _layers(items: Items, size: int) -> Iterator[Layer]:
    for _ in range(size):
        name, times = _tier_heading(items)
        count = items.count("the number of the tier's labels")
        yield _layer(items, name, range(items.at, items.at + count), *items.labels(count, times))


def _chronological_layers(items: Items, size: int) -> Iterator[Layer]:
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
        yield _layer(items, name, [row[0] for row in rows], columns, [row[2] for row in rows])


def _layer(items: Items, name: str, rows: Sequence[int], times: list[list[int]], texts: list[str]) -> Layer:
    has_intervals = len(times) == 2
    return Layer(
        name,
        texts,
        times[0],
        times[-1],
        lambda index: items.place(rows[index], len(times)),
        content="" if has_intervals else POINTS,
        # A part that Praat cut from a longer grid may start at any time.
        covers_all_time=has_intervals and times[0][:1] == [0],
    )


def _filled(stretches: Sequence[Stretch], start: int, end: int) -> Iterator[Stretch]:
    for stretch in stretches:
        if stretch[0] > start:
            yield start, stretch[0], ""
        yield stretch
        start = stretch[1]
    if start < end or not stretches:
        yield start, end, ""


def _quoted(text: str) -> str:
    return f'"{escape(text)}"'


def _spelled(intervals: Sequence[Stretch], typed: dict[int, str]) -> list[tuple[str, str, str]]:
    return [
        (typed.get(start) or format_time(start, 0), typed.get(end) or format_time(end, 0), _quoted(text))
        for start, end, text in intervals
    ]


def _tier_text(number: int, name: str, intervals: list[Stretch], typed: dict[int, str], long: bool) -> str:
    rows = _spelled(intervals, typed)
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
