"""Paths as they differ between systems: on several drives, and in any letter case."""

import os
from collections.abc import Iterable
from contextlib import suppress


def path_from(folder: str | os.PathLike[str], path: str | os.PathLike[str]) -> str:
    """`path` relative to `folder` or, if the two are on different drives, absolute."""
    try:
        return os.path.relpath(path, folder)
    except ValueError:
        return os.path.abspath(path)


class PathSpellings:
    """One spelling for each file, where Windows and macOS take its path in any letter case."""

    def __init__(self, known: Iterable[str] = (), folder: str = "") -> None:
        """Paths start from `folder`."""
        self._first, self._folder = {path.casefold(): path for path in known}, folder

    def usual(self, path: str) -> str:
        """The first spelling that was seen of this file."""
        first = self._first.setdefault(path.casefold(), path)
        with suppress(OSError):
            if first == path or os.path.samefile(
                *(os.path.join(self._folder, each) for each in (first, path))
            ):
                return first
        return path
