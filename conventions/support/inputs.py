"""The files that the current run has read, so that no output takes the place of one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_paths: ContextVar[set[str] | None] = ContextVar("inputs", default=None)


@contextmanager
def recording_inputs(afresh: bool = False) -> Iterator[None]:
    """Make a block, or a decorated function, one run. Inside another run it joins that, unless `afresh`."""
    outer = _paths.get()
    token = _paths.set(set() if afresh or outer is None else outer)
    try:
        yield
    finally:
        _paths.reset(token)


def add_inputs(paths: Iterable[str | os.PathLike[str]]) -> None:
    """Record that the run reads these files. Outside a run, nothing is kept."""
    if (known := _paths.get()) is not None:
        known.update([os.fspath(path) for path in paths])


def current_inputs() -> set[str]:
    return _paths.get() or set()


def inputs_among(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Those of `paths` that are an input of the run, under any name or link."""
    files = {os.fspath(path): identity for path in paths if (identity := _identity(path))}
    read = set(map(_identity, current_inputs())) if files else set()
    return [path for path, identity in files.items() if identity in read]


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    with suppress(OSError):
        if os.path.isfile(path):
            status = os.stat(path)
            return status.st_dev, status.st_ino
    return None
