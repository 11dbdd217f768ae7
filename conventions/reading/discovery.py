"""Finding transcripts under the paths that a user names, and telling their formats."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import translate

from conventions.errors import ConventionsError, ReadError
from conventions.model.source import Source
from conventions.reading.format import Format

STANDARD_INPUT = "-"


def _matcher(globs: Iterable[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(translate, globs)) or "(?!)").match


class FormatChooser:
    def __init__(self, formats: Sequence[Format]) -> None:
        self._formats = formats
        self._by_name = [(_matcher(format.patterns), format) for format in formats if format.patterns]
        self._may_be_known = _matcher({glob for format in formats for glob in format.shared_patterns})

    def by_name(self, name: str) -> Format | None:
        name = name.lower().removesuffix(".gz")
        for matches, format in self._by_name:
            if matches(name):
                return format
        return None

    def is_candidate(self, name: str) -> bool:
        return bool(self.by_name(name) or self._may_be_known(name.lower().removesuffix(".gz")))

    def choose(self, source: Source) -> Format:
        if named := self.by_name(source.path.name):
            return named
        fitting = [format for format in self._formats if format.fits(source)]
        names = {format.name for format in fitting}
        fitting = [format for format in fitting if names.isdisjoint(format.yields_to)]
        odd_lines = {format: format.odd_line(source) for format in fitting}
        exact = [format for format in fitting if odd_lines[format] is None]
        if fitting and not exact:
            # Taking it for prose would make words of its ids.
            cause = (
                f"most lines are in the {fitting[0].name} format, as in `{fitting[0].example}`, but not this"
                " one; correct it, or choose another format with --format"
            )
            raise ReadError(source.path, cause, odd_lines[fitting[0]])
        exact = exact or [format for format in self._formats if format.is_last_resort]
        if len(exact) == 1:
            return exact[0]
        either = " or ".join(format.name for format in exact)
        cause = f"could be {either}" if exact else "is in no known format"
        raise ReadError(source.path, f"{cause}; choose one with --format")

    def main_file(self, path: str) -> str:
        format = self.by_name(os.path.basename(path))
        return format.main_file(path) if format else path


def find_files(
    paths: Iterable[str | os.PathLike[str]], chooser: FormatChooser, is_excluded: Callable[[str], bool]
) -> list[str]:
    """The files to read, each once. A folder gives its transcripts in sorted order."""
    found: dict[str, str] = {}
    for path in [os.fspath(each) for each in paths]:
        if os.path.isdir(path):
            files = [file for file in _walk(path, chooser, set()) if not is_excluded(file)]
            if not files:
                raise ConventionsError(f"{path}: no transcript in this folder has a known format")
        else:
            files = [] if path != STANDARD_INPUT and is_excluded(path) else [path]
        for file in map(chooser.main_file, files):
            found.setdefault(os.path.abspath(file), file)
    return list(found.values())


def _walk(folder: str, chooser: FormatChooser, seen: set[tuple[int, int]]) -> Iterator[str]:
    try:
        status = os.stat(folder)
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise ReadError(folder, f"cannot be searched: {error.strerror}") from None
    # Links are followed, since corpora are often assembled from them, but never into a loop.
    if (status.st_dev, status.st_ino) in seen:
        return
    seen.add((status.st_dev, status.st_ino))
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
            yield from _walk(entry.path, chooser, seen)
        elif chooser.is_candidate(entry.name):
            yield entry.path
