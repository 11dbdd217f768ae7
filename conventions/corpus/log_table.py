"""Reading a work log: who spent how long on which conversation, and when."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from conventions.extension.format import Reading
from conventions.io.cells import DateOrder, DecimalMark, TimeUnit, label_key
from conventions.io.headings import HEADINGS, heading_key
from conventions.io.tables import Table, read_table
from conventions.model.source import Source
from conventions.settings.options import Options
from conventions.support.errors import ReadError

_UNITS = ("hours", "hrs", "h", "minutes", "mins", "min", "seconds")
_SPENT = ("time spent", "time taken", "time worked", "spent", "time")
_ROLES = {
    "validator": ("validator", "transcriber", "annotator", "worker", "employee", "person", "name", "who"),
    "conversation": (
        *("conversation", "conversation id", "conv", "call", "call id"),
        *(*HEADINGS["recording"], "side", "file"),
    ),
    "task": ("task", "activity", "stage", "job"),
    "date": ("date", "work date", "date completed", "day", "when"),
    "time": (
        *(f"{name} {unit}" for name in _SPENT for unit in _UNITS),
        *(f"{unit} {verb}" for unit in _UNITS for verb in ("spent", "worked")),
        *(*_SPENT[:-1], *_UNITS, "time", "duration"),
    ),
}


def without_log_columns(options: Options) -> Options:
    """For reading the transcripts, whose tables know none of the log's roles."""
    return options | {"columns": {r: to for r, to in options.get("columns", {}).items() if r not in _ROLES}}


class LogRow(NamedTuple):
    validator: str
    conversation: str
    task: str
    day: date
    seconds: float


def read_work_log(
    source: Source, reading: Reading, order: DateOrder | None, unit: TimeUnit | None, mark: DecimalMark | None
) -> list[LogRow]:
    required = ["validator", "conversation", "date", "time"]
    table = read_table(source, _ROLES, required, reading.columns).without_totals()
    if not len(table):
        raise ReadError(source.path, "has no rows below its headings")
    column = {role: table.column(index) for role, index in table.roles.items()}
    _refuse_split_decimals(table)
    tasks = column["task"].cells if "task" in column else [""] * len(table)
    validators, conversations = _one_spelling(column["validator"].filled()), column["conversation"].filled()
    days, seconds = column["date"].dates(order), column["time"].seconds(unit, mark)
    return list(map(LogRow, validators, conversations, _one_spelling(tasks), days, seconds))


def _refuse_split_decimals(table: Table) -> None:
    """Typed between commas, `1,5` is two cells, and a column of remarks after it would take the `5`."""
    time = table.column(table.roles["time"])
    if table.separator == "," and table.roles["time"] + 1 in table.others.values():
        after = table.cells(table.roles["time"] + 1)
        heading = heading_key(table.headings[table.roles["time"] + 1])
        holds_remarks = heading.startswith(("note", "remark", "comment")) or not _is_numeric(after)
        for row, (cell, following) in enumerate(zip(time.cells, after, strict=True)):
            if cell.isdigit() and following.isdigit() and holds_remarks:
                raise time.error(row, f"may be `{cell},{following}` split in two; write `{cell}.{following}`")


def _is_numeric(cells: Sequence[str]) -> bool:
    return 2 * sum(cell[:1].isdigit() for cell in cells) > len(cells)


def _one_spelling(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    return [spellings.setdefault(label_key(name), name) for name in names]
