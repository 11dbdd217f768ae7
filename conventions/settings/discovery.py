"""Finding the transcripts under the paths that a user names, and accounting for the other files."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from conventions.extension.format import Format, Reading
from conventions.io.decoding import load_head
from conventions.model.left_out import FILE, LeftOut
from conventions.model.source import Source
from conventions.settings.format_chooser import FormatChooser
from conventions.support.errors import ConventionsError, ReadError
from conventions.support.paths import PathSpellings
from conventions.support.terminal import first_few

STANDARD_INPUT = "-"
_MOST_LISTED = 20
_TOOLS_FOLDERS = re.compile(r"node_modules|__pycache__|__MACOSX|site-packages|.*\.(?:egg|dist)-info")
# Sound, pictures, programs and settings, which nobody takes for a transcript.
_NO_TEXT = (
    r"\.(?:wav|flac|mp[34g]|m4[av]|ogg|opus|sph|aiff?|au|pcm|raw|wma|mov|avi|mkv|webm|png|jpe?g|gif|svg"
    r"|py[ci]?|sh|pl|praat|js|css|toml|ya?ml|ini|cfg|lock|glm|uem|scp|ark|np[yz]|pfsx|bak)(?:\.gz)?$"
    r"|~$|^(?:makefile|thumbs\.db)$"
)
_PAPERWORK = (
    r"(?:read.?me\b.*|(?:licen[cs]e|copying|changelog|cmakelists|requirements(?:[-_](?:dev|test|docs))?"
    r"|(?:md5|sha\d*)sums?)(?:\.\w+)?)$"
)
_MAYBE_PAPERWORK = (
    r"(?:notice|changes|authors|credits|constraints|robots|todo|notes?|(?:work.?)?log|guidelines|speakers)\."
)
_WORD_LIST = r"(?:^|[\W_])(?:lexicon|word.?list|(?:cmu)?dict|dictionary|vocab(?:ulary)?|phones)\d*\.|^words\."
# A line of a word list, of a table of counts, or of a dictionary in ARPAbet.
_ENTRY = r"\S+(?:\s+\d+|(?:\s+(?i:[AEIOU][A-Z]\d?|[CDJSTZ]H|HH|NG|SIL|[NS][SP]N|[B-DF-HJ-NP-TV-Z]))+)?"
_FEWEST_ENTRIES = 20


class Skipped(NamedTuple):
    path: str
    reason: str
    is_guess: bool = True
    """It may be a transcript after all."""

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class Found(list[str]):
    """The files to read, each once."""

    def __init__(self, files: Iterable[str] = (), skipped: Iterable[Skipped] = ()) -> None:
        super().__init__(files)
        self.skipped = list(skipped)

    @property
    def left_out(self) -> LeftOut:
        return LeftOut((FILE, str(each)) for each in self.skipped)

    def require_no_guess(self) -> "Found":
        """For a figure that one missed transcript would make wrong. Raises a `ConventionsError`."""
        if guesses := [each for each in self.skipped if each.is_guess]:
            advice = (
                "the result would be wrong if a transcript is among these; name each that is one,"
                " and leave the others out with --exclude GLOB"
            )
            raise ConventionsError("\n".join([*first_few(guesses, _MOST_LISTED), advice]))
        return self


class Search(NamedTuple):
    chooser: FormatChooser
    is_excluded: Callable[[str], bool]
    reading_for: Callable[[Path], Reading]
    format_for: Callable[[Path], Format | None]
    """The format that the user named for a file."""
    layout_format: Callable[[], Format]
    fits_layout: Callable[[Path], bool]

    def find(self, paths: Iterable[str | os.PathLike[str]], only_transcripts: bool = False) -> Found:
        """A folder gives its transcripts in sorted order. One that has none raises a `ConventionsError`,
        unless they are excluded and other paths give some.

        A file that is named is read, unless `only_transcripts` is set and a search would pass over it.
        """
        found: dict[str, str] = {}
        skipped: list[Skipped] = []
        named, spelling = [os.fspath(each) for each in paths], PathSpellings().usual
        for path in named:
            if os.path.isdir(path):
                files = self._in_folder(path, skipped)
            elif path == STANDARD_INPUT:
                files = [path]
            elif self.is_excluded(path):
                files = []
            elif only_transcripts and (verdict := self._why_skip_named(path)):
                files = []
                skipped.append(verdict)
            else:
                files = [path]
            for file in map(self.chooser.main_file, files):
                # Only several paths can spell one file in two ways.
                found.setdefault(spelling(os.path.abspath(file)) if named[1:] else file, file)
        # A hook names files, which may all be excluded. A gate on a folder must not pass unchecked.
        if not found and (folders := list(filter(os.path.isdir, named))):
            raise ConventionsError(f"{folders[0]}: `exclude` leaves out every transcript in this folder")
        others = {spelling(os.path.abspath(each.path)): each for each in skipped}
        return Found(found.values(), (each for path, each in others.items() if path not in found))

    def _in_folder(self, folder: str, skipped: list[Skipped]) -> list[str]:
        files, others, has_excluded = [], [], False
        for path in _walk(folder, self.chooser, set()):
            if self.is_excluded(path):
                has_excluded = has_excluded or self.chooser.is_candidate(os.path.basename(path))
            elif verdict := self._why_skip(path):
                others.append(verdict)
            else:
                files.append(path)
        if copies := _review_copies(files):
            others += [Skipped(path, "a review copy", is_guess=False) for path in files if path in copies]
            files = [path for path in files if path not in copies]
        if not (files or has_excluded):
            problem = f"{folder}: no transcript in this folder has a known format"
            advice = "; to read one of these as a transcript, name it:" * bool(others)
            raise ConventionsError("\n".join([problem + advice, *first_few(others, _MOST_LISTED)]))
        skipped += others
        return files

    def _why_skip_named(self, path: str) -> Skipped | None:
        file = Path(self.chooser.main_file(path))
        # A suffix that no format claims was asked for on purpose.
        if file.suffix and not self.chooser.is_candidate(file.name):
            return None
        return self._why_skip(str(file))

    def _why_skip(self, path: str) -> Skipped | None:
        name = os.path.basename(path).lower()
        named = self.chooser.by_name(name)
        if named and type(named).is_transcript is Format.is_transcript:
            return None
        if not named and re.match(_PAPERWORK, name):
            return Skipped(path, "paperwork", is_guess=False)
        formats = [named] if named else self.chooser.sharing(name)
        is_named_as_list = bool(not named and re.search(_WORD_LIST, name))
        if not (formats or is_named_as_list):
            if self.fits_layout(Path(path)):
                return None
            return Skipped(path, "not named as any format's files are")
        if not named and re.match(_MAYBE_PAPERWORK, name):
            return Skipped(path, "named like paperwork")
        if not (named or is_named_as_list) and self.format_for(Path(path)) in formats:
            return None
        reading = self.reading_for(Path(path))
        # If there is no head, reading the file will say what is wrong.
        if not (head := load_head(Path(path), reading.encoding)):
            return None
        if is_named_as_list:
            is_list = _is_word_list(head, fewest=1)
            return Skipped(path, "a word list" if is_list else "named like a word list", not is_list)
        # Whatever is no list is read as prose at worst, and that is far quicker to tell than its format.
        if not (named or _is_word_list(head, _FEWEST_ENTRIES)):
            return None
        if (not named and self.chooser.by_header(head)) or any(
            format.is_transcript(head, reading) for format in formats
        ):
            return None
        if named:
            layout = self.layout_format()
            if self.chooser.may_be(layout, name) and layout.is_transcript(head, reading):
                return None
            return Skipped(path, "no column or key of text; name one with --column text=NAME")
        return Skipped(path, "looks like a word list")


def _review_copies(files: list[str]) -> set[str]:
    """The untouched review copies whose originals are here too, and whose words would count twice."""
    names = Counter(map(os.path.basename, files))
    if len(names) == len(files):
        return set()

    from conventions.io.seals import REVIEW_COPY, is_intact

    namesakes = [path for path in files if names[os.path.basename(path)] > 1]
    copies = {path for path in namesakes if is_intact(Path(path), REVIEW_COPY)}
    originals = {os.path.basename(path) for path in namesakes if path not in copies}
    return {path for path in copies if os.path.basename(path) in originals}


def _is_word_list(head: Source, fewest: int) -> bool:
    """A listener's `yeah`s are a word a line too, but they repeat."""
    lines = list(
        islice((line for line in head.lines if line.strip() and not line.startswith(("#", ";;"))), 200)
    )
    entries = filter(re.compile(_ENTRY).fullmatch, map(str.strip, lines))
    return len(lines) >= fewest and 10 * len(set(entries)) >= 9 * len(lines)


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
    for name in sorted(entries.keys() - chooser.companions_in(list(entries))):
        entry = entries[name]
        # Word and Excel keep `~$NAME` beside a file that is open.
        if name.startswith((".", "~$")):
            continue
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
            yield from _walk(entry.path, chooser, seen)
        elif chooser.by_name(name) or not re.search(_NO_TEXT, name.lower()):
            yield entry.path


def _is_tools(folder: str, names: Iterable[str]) -> bool:
    """A Python environment of any name, or a folder that some other tool fills."""
    is_environment = "pyvenv.cfg" in names or "conda-meta" in names
    return is_environment or bool(_TOOLS_FOLDERS.fullmatch(os.path.basename(folder)))
