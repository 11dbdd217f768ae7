"""Telling that files have changed, without reading them."""

import os
from collections.abc import Iterable
from pathlib import Path


def stamp(path: str | Path) -> str:
    """Text that changes whenever the file does. It is empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ino}"


class Stamps:
    """Knows whether files were changed, made or removed since they were added."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._stamps = {path: stamp(path) for path in paths}

    def add(self, paths: Iterable[Path]) -> None:
        self._stamps.update({path: stamp(path) for path in paths if path not in self._stamps})

    def changed(self) -> bool:
        return any(stamp(path) != earlier for path, earlier in self._stamps.items())
