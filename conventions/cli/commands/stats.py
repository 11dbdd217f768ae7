"""`conventions stats`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date

from conventions.cli import flags
from conventions.cli.output import as_json, print_notes, print_result
from conventions.corpus.as_text import stats_lines, work_lines
from conventions.corpus.stats import stats
from conventions.support.errors import ConfigError


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    flags.add_output_format(parser)
    group = parser.add_argument_group("validators' work")
    add = group.add_argument
    add("--work-log", metavar="FILE", help="a table of validator, conversation, task, date and time spent")
    add("--period", choices=("day", "week", "month", "year"), help="how to group the dates (default: week)")
    add("--since", metavar="DATE", type=_date, help="the first day to count")
    add("--until", metavar="DATE", type=_date, help="the last day to count")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="how to read 01/02/2024")
    add("--time-unit", choices=("hours", "minutes", "seconds"), help="how to read 90 or 1:30 as time spent")
    flags.add_decimal_mark(group)
    flags.add_selection(parser)
    flags.add_common(parser)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"`{text}` is not a date such as 2024-01-31") from None


def run(arguments: Namespace) -> None:
    if arguments.work_log:
        from conventions.corpus.log_table import without_log_columns
        from conventions.corpus.work_log import work_stats

        work = flags.call(work_stats, arguments)
        figures = stats(arguments.paths, **without_log_columns(flags.options_from(arguments)))
        print_notes(*figures.notes, *work.notes)
        print_result(arguments, as_json(figures) | {"work": as_json(work)}, work_lines(figures, work))
        return
    for name in flags.given(arguments, "period", "since", "until", "date_order", "time_unit", "decimal_mark"):
        raise ConfigError(f"--{name.replace('_', '-')} applies to a work log; name one with --work-log")
    figures = flags.call(stats, arguments)
    print_notes(*figures.notes)
    print_result(arguments, as_json(figures), stats_lines(figures))
