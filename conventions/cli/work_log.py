"""The flags and tables of `conventions stats --work-log`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from conventions.cli import flags
from conventions.support.errors import ConfigError

if TYPE_CHECKING:
    from conventions.corpus.work_log import Work, WorkStats

_OPTIONS = ("period", "since", "until", "date_order", "time_unit", "decimal_mark")
_HEADINGS = ("conversations", "data hours", "hours spent", "x real time", "findings", "an hour")


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"`{text}` is not a date such as 2024-01-31") from None


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("validators' work")
    add = group.add_argument
    add("--work-log", metavar="FILE", help="a table of validator, conversation, task, date and time spent")
    add("--period", choices=("day", "week", "month", "year"), help="default: week")
    add("--since", metavar="DATE", type=_date, help="the first day to count")
    add("--until", metavar="DATE", type=_date, help="the last day to count")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="how to read 01/02/2024")
    add("--time-unit", choices=("hours", "minutes", "seconds"), help="of a time spent such as 90 or 1:30")
    flags.add_decimal_mark(group)
    flags.add_selection(parser)


def work_from(arguments: Namespace) -> "WorkStats | None":
    given: dict[str, Any] = {key: value for key in _OPTIONS if (value := getattr(arguments, key))}
    if not arguments.work_log:
        for key in given:
            raise ConfigError(f"--{key.replace('_', '-')} applies to a work log; name one with --work-log")
        return None

    from conventions.corpus.work_log import work_stats

    return work_stats(arguments.paths, arguments.work_log, **given, **flags.options_from(arguments))


def work_lines(work: "WorkStats") -> Iterator[str]:
    yield from _table([*work.validators, work.total], ["validator"])
    for rows, label in ((work.periods, "period"), (work.tasks, "task")):
        if rows:
            yield ""
            yield from _table(rows, ["validator", label])
    if work.unmatched_hours:
        yield ""
        yield "Further hours spent, on conversations with no timed transcript here:"
        yield from (f"  {name}  {hours:,.2f}" for name, hours in work.unmatched_hours.items())


def _table(works: Sequence["Work"], labels: list[str]) -> Iterator[str]:
    from conventions.scoring.output.layout import table

    rows = [[*labels, *_HEADINGS]]
    for work in works:
        names = ["(all)" if (name := getattr(work, label)) is None else name or "-" for label in labels]
        rows.append(
            [
                *names,
                f"{work.conversations:,.2f}".rstrip("0").rstrip("."),
                f"{work.data_hours:,.3f}",
                f"{work.hours_spent:,.2f}",
                "-" if work.real_time_rate is None else f"{work.real_time_rate:,.1f}",
                f"{work.findings:,.0f}",
                "-" if work.findings_per_hour is None else f"{work.findings_per_hour:,.1f}",
            ]
        )
    return table(rows, "<" * len(labels) + ">" * len(_HEADINGS))
