"""Finding transcripts under the paths that a user names, and telling their formats."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import translate
from functools import cache, lru_cache
from itertools import filterfalse
from pathlib import Path

from conventions.errors import ConventionsError, ReadError
from conventions.model.source import Source
from conventions.reading.decoding import load_head
from conventions.reading.format import Format, Reading

STANDARD_INPUT = "-"

_TOOLS_FOLDERS = re.compile(r"node_modules|__pycache__|__MACOSX|site-packages|.*\.(?:egg|dist)-info")
# What stands beside transcripts in a corpus or a repository, under a name that they could have too.
_PAPERWORK = (
    r"(?:^|[\W_\d])(?:read.?me|licen[cs]e|changelog|requirements|lexicon|word.?list|work.?log)(?![a-z])"
    r"|^(?:copying|notice|changes|authors|credits|constraints|cmakelists|robots|todo|notes?|log|guidelines"
    r"|(?:cmu)?dict|dictionary|vocab(?:ulary)?|words|(?:\w+_)?phones|speakers|(?:md5|sha\d*)sums?)\."
)


@cache
def _matcher(globs: tuple[str, ...]) -> Callable[[str], object]:
    return re.compile("|".join(map(translate, globs)) or "(?!)").match


class FormatChooser:
    """Loads a format only when the likelier ones will not do, since each adds to start-up."""

    def __init__(self, names: Iterable[str], load: Callable[[str], Format], likeliest: str) -> None:
        self._names, self._load = sorted(names, key=lambda name: name != likeliest), load
        # A search asks about each name several times.
        self.by_name = lru_cache(maxsize=256)(self._by_name)

    @property
    def _formats(self) -> list[Format]:
        return list(map(self._load, self._names))

    @property
    def likeliest(self) -> Format:
        return self._load(self._names[0])

    def _by_name(self, name: str) -> Format | None:
        name = _plain(name)
        suffix = name.rpartition(".")[2]
        first, *others = self._names
        for format in map(self._load, [first, *[suffix] * (suffix in others), *others]):
            if _matcher(format.patterns)(name):
                return format
        return None

    def is_candidate(self, name: str) -> bool:
        return bool(self.by_name(name) or self._sharing(name))

    def _sharing(self, name: str) -> list[Format]:
        if re.search(_PAPERWORK, name.lower()):
            return []
        return [format for format in self._formats if _matcher(format.shared_patterns)(_plain(name))]

    def is_transcript(self, path: str, reading_for: Callable[[Path], Reading], asked_for: str = "") -> bool:
        """Whether a search should take a file. Where its name leaves a doubt, its opening settles it."""
        name = os.path.basename(path)
        named = self.by_name(name)
        if named and not named.has_lookalikes:
            return True
        formats = [named] if named else self._sharing(name)
        if not formats:
            return False
        if not named and any(format.name == asked_for for format in formats):
            return True
        reading = reading_for(Path(path))
        head = load_head(Path(path), reading.encoding)
        # Reading it will say what is wrong.
        return head is None or any(format.is_transcript(head, reading) for format in formats)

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
        if named := self.by_name(os.path.basename(path)):
            return named.main_file(path)
        folder_formats = (format for format in self._formats if format.writes_folder == "always")
        return next((main for format in folder_formats if (main := format.main_file(path)) != path), path)

    def copies_in(self, names: Sequence[str]) -> set[str]:
        if all(map(self.by_name, names)):
            return set()
        return {name for format in self._formats for name in format.copies_in(names)}


def _plain(name: str) -> str:
    return name.lower().removesuffix(".gz")


def find_files(
    paths: Iterable[str | os.PathLike[str]],
    chooser: FormatChooser,
    is_excluded: Callable[[str], bool],
    reading_for: Callable[[Path], Reading],
    asked_for: str = "",
) -> list[str]:
    """The files to read, each once. A folder gives its transcripts in sorted order.

    `asked_for` is the format that the user named, if any.
    """
    found: dict[str, str] = {}
    named = [os.fspath(each) for each in paths]
    for path in named:
        if os.path.isdir(path):
            files = _search(path, chooser, is_excluded, reading_for, asked_for)
        else:
            files = iter([] if path != STANDARD_INPUT and is_excluded(path) else [path])
        for file in map(chooser.main_file, files):
            # Only several paths can spell one file in two ways.
            found.setdefault(os.path.abspath(file) if named[1:] else file, file)
    return list(found.values())


def _search(
    folder: str,
    chooser: FormatChooser,
    is_excluded: Callable[[str], bool],
    reading_for: Callable[[Path], Reading],
    asked_for: str,
) -> Iterator[str]:
    is_empty, advice = True, ""
    for file in filterfalse(is_excluded, _walk(folder, chooser, set())):
        if chooser.is_transcript(file, reading_for, asked_for):
            is_empty = False
            yield file
        advice = advice or f"; to read {file} as one, name it"
    if is_empty:
        raise ConventionsError(f"{folder}: no transcript in this folder has a known format{advice}")


def _walk(folder: str, chooser: FormatChooser, seen: set[tuple[int, int]]) -> Iterator[str]:
    try:
        status = os.stat(folder)
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError as error:
        raise ReadError(folder, f"cannot be searched: {error.strerror}") from None
    # Links are followed, since corpora are often assembled from them, but never into a loop.
    if (status.st_dev, status.st_ino) in seen or (seen and _is_tools(folder, entries)):
        return
    seen.add((status.st_dev, status.st_ino))
    for name in sorted(entries.keys() - chooser.copies_in(list(entries))):
        entry = entries[name]
        # Word and Excel keep `~$NAME` beside a file that is open.
        if name.startswith((".", "~$")):
            continue
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
            yield from _walk(entry.path, chooser, seen)
        elif chooser.is_candidate(name):
            yield entry.path


def _is_tools(folder: str, names: Iterable[str]) -> bool:
    """A Python environment of any name, or a folder that some other tool fills."""
    return "pyvenv.cfg" in names or "conda-meta" in names or bool(_TOOLS_FOLDERS.fullmatch(Path(folder).name))
