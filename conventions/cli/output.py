"""Results to standard output; messages and progress to standard error."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from conventions.support.terminal import printable, printable_lines

Item = TypeVar("Item")

_SECONDS_BEFORE_PROGRESS = 1.0
_bars_shown: list[str] = []


def uses_color() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(text: str) -> None:
    """Write data exactly, unless a terminal would act on some character in it."""
    sys.stdout.write(printable_lines(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text)


def emit_lines(lines: Iterable[str]) -> None:
    """Write lines that are for people to read."""
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines)


def emit_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2))


def tell(message: object, label: str = "") -> None:
    sys.stdout.flush()
    for line in printable_lines(str(message)).split("\n"):
        print(f"{label}: {line}" if label else line, file=sys.stderr)


def complain(error: object) -> None:
    tell(error, "error")


class Notes:
    """Tells each note once, however many files raise it."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def tell(self, notes: Iterable[str]) -> None:
        for note in notes:
            if note not in self._told:
                self._told.add(note)
                tell(note, "note")


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Show a bar on a terminal, once the work has proved slow."""
    remaining = iter(items)
    if not sys.stderr.isatty():
        yield from remaining
        return
    done, deadline = 0, time.monotonic() + _SECONDS_BEFORE_PROGRESS
    for item in remaining:
        yield item
        done += 1
        if done < total / 2 and time.monotonic() > deadline:
            break
    else:
        return

    from multiprocessing import parent_process

    # A terminal has room for one bar, and the main process draws it.
    if _bars_shown or parent_process():
        yield from remaining
        return

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
        task = progress.add_task(description, total=total, completed=done)
        _bars_shown.append(description)
        try:
            for item in remaining:
                yield item
                progress.advance(task)
        finally:
            _bars_shown.pop()
