"""Cleaning up on SIGTERM and SIGHUP, which end Python without running any `finally`."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# Each with its process, since a forked worker inherits its parent's.
_clean_ups: list[tuple[int, Callable[[], None]]] = []


@contextmanager
def on_termination(clean_up: Callable[[], None]) -> Iterator[None]:
    """If such a signal would end the process during the block, call `clean_up` first.

    It can be called between any two steps of the block. A signal that the program ignores or handles
    is left alone.
    """
    entry = os.getpid(), clean_up
    _clean_ups.append(entry)
    try:
        _swap_handlers(signal.SIG_DFL, _terminate)
        yield
    finally:
        _clean_ups.remove(entry)
        if not _clean_ups:
            _swap_handlers(_terminate, signal.SIG_DFL)


def _terminate(number: int, _: object) -> None:
    try:
        for process, clean_up in reversed(_clean_ups):
            if process == os.getpid():
                clean_up()
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        # A container's first process is not ended by a signal that it does not handle.
        os._exit(128 + number)


_Handler = signal.Handlers | Callable[[int, object], None]


def _swap_handlers(old: _Handler, new: _Handler) -> None:
    # Only the main thread may set a handler.
    with suppress(ValueError):
        for number in _SIGNALS:
            if signal.getsignal(number) is old:
                signal.signal(number, new)
