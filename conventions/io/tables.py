"""CSV and TSV as spreadsheets save them: any separator, titles above the header, empty rows.

The `csv` module cannot say where a cell stands, which findings and fixes need.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from conventions.io.cells import Column
from conventions.io.headings import TOTALS, Roles, heading_key, match_roles
from conventions.model.source import Place, Source, Span, anchors_after
from conventions.support.errors import ReadError

_SEPARATORS = "\t,;|"
_ROWS_ABOVE_HEADER = 30
# Joining files leaves byte-order marks before rows.
_LINE = re.compile(r"\ufeff*+([^\r\n]*)(?:\r\n?|\n|\Z)")
# A spreadsheet would run such a cell as a formula, unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*\s*[-=+@]")
_ESCAPED = re.compile(r"'\s*[-=+@]")


class _Row(NamedTuple):
    record: Span
    cells: list[str]


class Table:
    """The rows below the header. Cells have no blanks at their ends; a row has one for each heading."""

    def __init__(
        self, source: Source, separator: str, headings: list[str], roles: dict[str, int], rows: list[_Row]
    ) -> None:
        self.source, self.separator, self.headings, self._rows = source, separator, headings, rows
        self.roles = roles
        """The index of the column in each role that the table has."""

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def others(self) -> dict[str, int]:
        """The index of each column that has a heading and no role."""
        return {name: at for at, name in enumerate(self.headings) if name and at not in self.roles.values()}

    def cells(self, index: int) -> list[str]:
        return [row.cells[index] for row in self._rows]

    def column(self, index: int) -> Column:
        return Column(self.source.path, self.headings[index], self.cells(index), self.line, self.separator)

    def line(self, row: int) -> int:
        return self.source.position(self._rows[row].record[0])[0]

    def place(self, row: int, index: int) -> Place:
        """Where a cell's text stands, inside any quotes."""
        record = self._rows[row].record
        cell = next(islice(_cells_at(self.source.text, record[0], self.separator), index, None), None)
        if cell is None:
            return Place(record, (record[1], record[1]))
        group = "bare" if cell["quoted"] is None else "quoted"
        typed = cell[group].strip()
        end = cell.start(group) + len(cell[group].rstrip())
        start = end - len(typed) + _is_escaped(typed)
        doubled = re.compile('""').finditer(self.source.text, start, end) if group == "quoted" else ()
        anchors = anchors_after([(quotes.span(), 1) for quotes in doubled], start)
        return Place(record, (start, end), anchors=anchors)

    def rows_with_stray_quotes(self) -> list[int]:
        """Those with a quoted cell that runs over lines which look like rows of their own."""
        text = self.source.text
        if '"' not in text or len(self.headings) < 2:
            return []
        lines = ((row, text[slice(*each.record)].splitlines()) for row, each in enumerate(self._rows))
        return [row for row, each in lines if each[1:] and self._are_alike(each)]

    def rows_that_spill(self, index: int) -> list[int]:
        """Those in which a column's text seems to run on into the next, past a comma with no quotes."""
        text, mark = self.source.text, f"{self.separator} "
        pair = self.headings[index : index + 2]
        if self.separator not in ",;" or len(pair) < 2 or mark.join(pair) in text:
            return []
        spilling = []
        for row, ((start, end), cells) in enumerate(self._rows):
            words, rest = cells[index : index + 2]
            if words and any(map(str.isalpha, rest)):
                # `1,000 years` has no blank. A blank before the text too is only a way to type rows.
                joint = "," if words[-1].isdigit() and re.match(r"\d{3} ", rest) else mark
                if words + joint + rest in text[start:end] and mark + words + mark not in text[start:end]:
                    spilling.append(row)
        return spilling

    def _are_alike(self, lines: list[str]) -> bool:
        """Whether each line has a row's cells, and some column holds a name or a number on all."""
        width = len(self.headings)
        rows = [line.split(self.separator) for line in lines if line.strip()]
        if min(map(len, rows)) < width:
            return False
        # The text may hold the separator too, so columns are counted from both ends.
        columns = ([row[at].strip() for row in rows] for at in range(-width, width))
        shapes = (
            {re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell)) for cell in cells} for cells in columns
        )
        return any(len(shape) == 1 and not re.search(r'^$|[ "]', min(shape)) for shape in shapes)

    def without_totals(self, never_filled: int | None = None) -> "Table":
        """For a table of people or things, under which a spreadsheet may have added up a column.

        A row that fills the column `never_filled` is no total, whatever it says.
        """
        rows = [
            row
            for row in self._rows
            if (never_filled is not None and row.cells[never_filled])
            or heading_key(next(filter(None, row.cells))) not in TOTALS
        ]
        return Table(self.source, self.separator, self.headings, self.roles, rows)


def read_table(
    source: Source, roles: Roles, required: Sequence[str], chosen: Mapping[str, str] = {}
) -> Table:
    """`chosen` has the user's own heading for a role."""
    table = find_table(source, roles, chosen)
    for role in required:
        if table is None or role not in table.roles:
            cause = f"no column is headed `{chosen.get(role) or roles[role][0]}`"
            if table is None:
                cause += "; if the table has no header, add a first row that names its columns; else"
            else:
                cause += f" (the headings are {', '.join(filter(None, table.headings))[:200]});"
            raise ReadError(source.path, f"{cause} rename one, or name it with --column {role}=HEADING")
    assert table is not None, "some role must be required"
    return table


def find_table(source: Source, roles: Roles, chosen: Mapping[str, str] = {}) -> Table | None:
    """The header is the row near the top that names the most roles. None if no row names any."""
    for depth in (1, _ROWS_ABOVE_HEADER):
        candidates = [
            (found, row, separator)
            for separator in _SEPARATORS
            for row in islice(_rows(source, separator, 0, strict=False), depth)
            if (found := match_roles(row.cells, roles, chosen))
        ]
        # No title names so many.
        if any(len(found) > 3 for found, _, _ in candidates):
            break
    if not candidates:
        return None
    found, header, separator = max(
        candidates,
        key=lambda each: (
            len(each[0]),
            sum(cell[:1].isalpha() for cell in each[1].cells),
            -each[1].record[0],
        ),
    )
    headings = header.cells
    for index in found.values():
        if [name.casefold() for name in headings].count(headings[index].casefold()) > 1:
            raise source.error(f"two columns are headed `{headings[index]}`", header.record[0])
    while not headings[-1]:
        headings.pop()
    names = {name.casefold() for name in headings if name}
    rows = [
        _fitted(source, row, len(headings), separator)
        for row in _rows(source, separator, header.record[1], strict=True)
        if (
            names.isdisjoint(map(str.casefold, row.cells))
            or not is_header_again(source, row.record[0], row.cells, headings)
        )
        and not _is_comment(row, headings)
    ]
    return Table(source, separator, headings, found, rows)


def is_header_again(source: Source, start: int, cells: list[str], headings: list[str]) -> bool:
    """Whether a row is the header of a joined table. Raises a `ReadError` if its columns differ."""
    if len(headings) == 1:
        # Alone, `Text` may well be what was said.
        return cells[:1] == headings
    cells, names = ([cell.casefold() for cell in each] for each in (cells, headings))
    if cells[: len(names)] == names:
        return True
    # `Speaker` may say `end`, but no heading starts with a digit.
    if len({*cells} & {*names} - {""}) > 1 and not any(cell[:1].isdigit() for cell in {*cells} - {*names}):
        cause = "a second table starts here, with other columns or another order; put it in a file of its own"
        raise source.error(cause, start)
    return False


def _is_comment(row: _Row, headings: list[str]) -> bool:
    return len(headings) > 1 and row.cells[0].startswith(("# ", "```")) and not any(row.cells[1:])


def _fitted(source: Source, row: _Row, width: int, separator: str) -> _Row:
    if len(row.cells) == width:
        return row
    if any(row.cells[width:]):
        mark = "a tab" if separator == "\t" else f"`{separator}`"
        cause = (
            f"this row has more cells than the {width} headings; put quotes round a cell that holds {mark}"
        )
        raise source.error(cause, row.record[0])
    return _Row(row.record, (row.cells + [""] * width)[:width])


def _rows(source: Source, separator: str, start: int, strict: bool) -> Iterator[_Row]:
    """The rows that are not empty."""
    text = source.text
    while start < len(text) and (line := _LINE.match(text, start)):
        start = line.start(1)
        if '"' in line[1]:
            matches = list(_cells_at(text, start, separator))
            cells = [cell["bare"] or (cell["quoted"] or "").replace('""', '"') for cell in matches]
            for cell in matches if strict and separator != "\t" else ():
                if (cell["bare"] or "").lstrip().startswith('"') and cell["bare"].count('"') % 2:
                    raise source.error("a cell opens with a quote that does not close it", cell.start())
            end, following = matches[-1].start("end"), matches[-1].end()
        else:
            cells, end, following = line[1].split(separator), line.end(1), line.end()
        cells = list(map(str.strip, cells))
        if _ESCAPED.search(text, start, end):
            cells = [cell[1:] if _is_escaped(cell) else cell for cell in cells]
        if any(cells):
            yield _Row((start, end), cells)
        start = following


def _cells_at(text: str, start: int, separator: str) -> Iterator[re.Match[str]]:
    while cell := _cell_pattern(separator).match(text, start):
        yield cell
        if cell["end"] != separator:
            return
        start = cell.end()


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    # Many TSV files quote nothing, so there a quote in one cell never pairs with a quote in another.
    inside = '[^"\t]' if separator == "\t" else '[^"]'
    quoted, bare = f' *+"(?P<quoted>(?:{inside}++|"")*+)" *+', f"(?P<bare>[^{separator}\r\n]*+)"
    return re.compile(rf"(?:{quoted}|{bare})(?P<end>[{separator}]|\r\n?|\n|\Z)")


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would run the cell, with no apostrophe put before it."""
    return bool(_FORMULA.match(cell))


def _is_escaped(cell: str) -> bool:
    return cell.startswith("'") and is_formula(cell)


def as_cell(value: str | float | None, separator: str = ",") -> str:
    """A cell that reads back the same, and that no spreadsheet runs, whichever separator it splits at."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = f"'{value}" if is_formula(value) else value
    if separator == "\t":
        text = text.replace("\t", " ")
    needs_quotes = separator in text or re.search(r'["\r\n]|[,;\t]\s*[-=+@]', text)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def table_lines(rows: Iterable[Iterable[str | float | None]], separator: str = ",") -> Iterator[str]:
    return (separator.join([as_cell(value, separator) for value in row]) + "\n" for row in rows)
