"""Results to standard output; messages and progress to standard error."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from threading import Lock
from typing import Any, TypeVar

from conventions.support.terminal import printable, printable_lines

Item = TypeVar("Item")

_SECONDS_BEFORE_PROGRESS = 1.0
_bar = Lock()

printed_notes: set[str] = set()
"""`--watch` clears it before each check."""


def print_data(text: str) -> None:
    """Write the text exactly, unless a terminal would act on some character in it."""
    sys.stdout.write(printable_lines(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text)


def as_json(result: object) -> Any:
    """The result with a dictionary for each named tuple in it, which JSON would write as a list."""
    fields = result._asdict() if hasattr(result, "_asdict") else result
    if isinstance(fields, dict):
        return {key: as_json(value) for key, value in fields.items()}
    return list(map(as_json, fields)) if isinstance(fields, list) else fields


def print_result(arguments: Namespace, record: object, lines: Iterable[str]) -> None:
    """Write JSON, or lines for people to read, as `--output-format` asks."""
    if arguments.output_format == "json":
        import json

        print(json.dumps(record, indent=2))
    else:
        sys.stdout.writelines(f"{printable(line)}\n" for line in lines)


def print_message(message: object, label: str = "") -> None:
    """Write to standard error, with a label such as `error` before each line."""
    sys.stdout.flush()
    for line in printable_lines(str(message)).split("\n"):
        print(f"{label}: {line}" if label else line, file=sys.stderr)


def print_notes(*notes: str) -> None:
    """Each note is printed once in a run, however many files give rise to it."""
    for note in notes:
        if note not in printed_notes:
            printed_notes.add(note)
            print_message(note, "note")


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Pass the items through, and show a bar on a terminal once the work has proved slow."""
    remaining, deadline = iter(items), time.monotonic() + _SECONDS_BEFORE_PROGRESS
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total / 2 and time.monotonic() > deadline and _has_room_for_bar():
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True, soft_wrap=True)
            with _bar, Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
                yield from bar.track(remaining, total, completed=done, description=description)


def _has_room_for_bar() -> bool:
    """A terminal shows one bar at a time, and the main process draws it."""
    from multiprocessing import parent_process

    return sys.stderr.isatty() and not _bar.locked() and not parent_process()
