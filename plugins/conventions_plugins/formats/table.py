"""CSV and TSV, with a header that says what each column holds."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from conventions.api import (
    REFERENCE_HEADINGS,
    SECOND,
    Column,
    Document,
    Doubt,
    Edit,
    Format,
    Place,
    ReadError,
    Reading,
    Source,
    Span,
    Utterance,
    find_table,
    format_time,
    is_formula,
    parse_time,
    parse_times,
    read_table,
    table_lines,
)
from conventions_plugins.formats._records import (
    NAME_ROLES,
    TIME_ROLES,
    document_of,
    roles_for,
    time_roles,
    timed,
)
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._time_units import unit_of
from conventions_plugins.formats._writing import audio_of, one_line
from conventions_plugins.formats.text import Text, are_distinct

_STRAY_QUOTE = (
    "a quote opens this cell, and the lines down to the next quote look like rows; remove it, or double it"
)
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_DECIMAL_COMMA = re.compile(r",(?:\d{1,2}|\d{4,})$|\.\d{3},|^0,")


class Table(Format):
    name = "table"
    patterns = ("*.csv", "*.tsv")
    suffix = ".csv"
    holds = ("ids", "times", "speakers", "audio links", "other columns")
    has_lookalikes = True

    def __init__(self, separator: str = ",") -> None:
        self._separator = separator

    def fits(self, source: Source) -> bool:
        heading = source.text[:2000].partition("\n")[0]
        if not re.search("[\t,;|]", heading) or not re.search("text|transcript|sentence", heading.lower()):
            return False
        table = find_table(Source(source.path, heading), roles_for(Reading()))
        return table is not None and "text" in table.roles and len(table.roles) > 1

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        try:
            table = find_table(head, roles_for(reading), reading.columns)
        except ReadError:
            # A broken table of speakers is no concern here; a broken transcript is.
            return bool(re.search(r"(?i)\b(text|transcript(ion)?|sentence)\b", head.text[:1000]))
        if table is None or "text" not in table.roles:
            return False
        column = table.column(table.roles["text"])
        # In a table of counts, `words` heads numbers. In a log, `ref` heads codes.
        if column.heading.lower() in REFERENCE_HEADINGS:
            return any(" " in cell for cell in column.cells)
        return not _all_numbers(table.cells(table.roles["text"]))

    def read(self, source: Source, reading: Reading) -> Document:
        roles = roles_for(reading)
        if _is_ids_and_texts(source, reading):
            return Text().read(source, reading)
        required = ["text", *(role for role in reading.columns if role in roles)]
        table = read_table(source, roles, required, reading.columns)
        at = table.roles
        table = table.without_totals(never_filled=at["text"])
        times = {role: _times(table.column(at[role])) for role in time_roles(at)}
        names = {role: table.cells(at[role]) for role in NAME_ROLES if role in at}
        unused = {
            table.headings[at[role]]: at[role] for role in TIME_ROLES if role in at and role not in times
        }
        sessions = {table.headings[at["session"]]: at["session"]} if "session" in at else {}

        def place(row: int) -> Place:
            cell = table.place(row, at["text"])
            start, end = [None, None, *(table.place(row, at[role]).text for role in times)][-2:]
            name = table.place(row, at["id"]).text if "id" in at else None
            return cell._replace(id=name, start=start, end=end)

        ids = table.column(at["id"]).filled() if "id" in at else None
        extras = {
            heading: table.cells(index) for heading, index in (table.others | sessions | unused).items()
        }
        rows = Rows(source, table.cells(at["text"]), place, ids, extras=extras)
        headings = {role: table.headings[at[role]] for role in times}
        # Whisper writes these headings, and counts in milliseconds.
        is_whispers = table.headings == ["start", "end", "text"] and table.separator == "\t"
        document = document_of(timed(rows, times, headings, is_whispers), names)
        if swallowing := table.rows_with_stray_quotes():
            utterances = list(document)
            document.doubts = [
                Doubt(utterances[row], (0, len(utterances[row].text)), _STRAY_QUOTE) for row in swallowing
            ]
        if unused and not times and ("start" in at or "end" in at):
            document.notes = [
                f"{source.path}: times are not read, as they need a start and an end or duration"
            ]
        return document

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        source, place, old = utterance.tier.source.text, utterance.place, utterance.text
        new = old[: characters[0]] + text + old[characters[1] :]
        is_escaped = source.endswith("'", 0, place.text[0])
        if is_formula(new) and not is_escaped and new.lstrip()[:1] != old.lstrip()[:1]:
            return []
        if source[place.record[0] : place.text[0]].rstrip(" '").endswith('"'):
            return super().replace_text(utterance, characters, text.replace('"', '""'))
        # Many readers of TSV know no quoting, so there it is used only where a cell would look quoted.
        is_tsv = "\t" in source[slice(*place.record)]
        if not (new.startswith('"') if is_tsv else re.search('[",;|]', text)):
            return super().replace_text(utterance, characters, text)
        start = place.text[0] - is_escaped
        return [
            Edit(start, place.text[1], '"' + (source[start : place.text[0]] + new).replace('"', '""') + '"')
        ]

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        return []

    def for_output(self, path: Path) -> "Table":
        return Table("\t") if ".tsv" in map(str.lower, path.suffixes) else self

    def write(self, document: Document) -> str:
        return self._text(map(_row, document))

    def join(self, written: Iterable[str]) -> Iterator[str]:
        tables = (read_table(Source(Path(), text), {"text": ["text"]}, ["text"]) for text in written)
        yield self._text(
            dict(zip(table.headings, cells, strict=True))
            for table in tables
            for cells in zip(*map(table.cells, range(len(table.headings))), strict=True)
        )

    def _text(self, rows: Iterable[dict[str, str]]) -> str:
        rows = list(rows)
        usual = ["id", "recording", "channel", "speaker", "audio", "start", "end", "text"]
        filled = {heading: None for row in rows for heading, cell in row.items() if cell} | {
            "id": None,
            "text": None,
        }
        headings = [name for name in usual if name in filled] + [name for name in filled if name not in usual]
        cells = ([row.get(heading, "") for heading in headings] for row in rows)
        return "".join(table_lines([headings, *cells], self._separator))


def _is_ids_and_texts(source: Source, reading: Reading) -> bool:
    """Whether it has just `id<TAB>words` lines, with no header."""
    first = Source(source.path, source.text.lstrip().partition("\n")[0])
    return (
        bool(re.match(r"\S*\d\S*\t", first.text))
        and find_table(first, roles_for(reading), reading.columns) is None
        and all(line.count("\t") == 1 for line in source.lines if line.strip())
        and are_distinct([line.partition("\t")[0] for line in source.lines if line.strip()], after_tabs=True)
    )


def _all_numbers(cells: list[str]) -> bool:
    return bool(cells) and not any(re.search(r"[^\d\s.,]", cell) for cell in cells)


def _times(column: Column) -> list[int]:
    """As if they were seconds."""
    unit = unit_of(column.heading, column.path) or SECOND
    try:
        times = parse_times(column.cells)
    except ValueError:
        if any(":" in cell for cell in column.cells):
            return [round(_clock_time(column, index) * SECOND / unit) for index in range(len(column.cells))]
        cells = column.filled()
        # With three digits after it, a comma is the decimal mark in seconds, and groups milliseconds.
        comma = any(map(_DECIMAL_COMMA.search, cells)) or not (unit < SECOND or "." in "".join(cells))
        times = []
        for index, number in enumerate(column.numbers("comma" if comma else "point")):
            try:
                times.append(parse_time(str(number)))
            except ValueError:
                raise column.error(index, "is not a time") from None
    return times


def _clock_time(column: Column, index: int) -> int:
    clock = _CLOCK.fullmatch(column.cells[index])
    if clock is None:
        raise column.error(index, "is not a time such as 0:01:02.5, as others in its column are")
    hours, minutes, seconds = clock.groups("0")
    return (int(hours) * 60 + int(minutes)) * 60 * SECOND + parse_time(seconds.replace(",", "."))


def _row(utterance: Utterance) -> dict[str, str]:
    tier = utterance.tier
    audio, offset = audio_of(tier)
    row = {name: _spelled(column[utterance.index]) for name, column in tier.extras.items()}
    row |= {"id": utterance.id, "recording": tier.recording, "channel": tier.channel, "speaker": tier.speaker}
    if utterance.start is not None and utterance.end is not None:
        row |= {
            "start": format_time(utterance.start + offset, 2),
            "end": format_time(utterance.end + offset, 2),
        }
    return row | {"audio": audio, "text": one_line(utterance.text)}


def _spelled(value: object) -> str:
    return "" if value is None else str(value)
