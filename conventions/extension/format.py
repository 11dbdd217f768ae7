"""What a format plugin provides, and what it is given."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, Flag, auto
from functools import cache
from itertools import filterfalse
from operator import methodcaller
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from conventions.io.decoding import load_source
from conventions.model.document import Document
from conventions.model.source import Edit, Source, Span
from conventions.model.tier import Tier, Utterance
from conventions.model.time import format_time

_LINES_THAT_TELL = 200

_compiled = cache(re.compile)

Tell = Callable[[str], None]


class Reading(NamedTuple):
    """The user's choices for reading a file, and the way to its companion files."""

    encoding: str = "utf-8"
    tiers: Sequence[str] = ()
    columns: Mapping[str, str] = {}
    unsaved: Mapping[Path, Source] = {}
    """Sources that stand in for what is on disk."""
    is_hypothesis: bool = False
    """The file is a recogniser's, and may hold the reference too."""
    layout: str = ""

    def load(self, path: Path) -> Source:
        return (self.unsaved and self.unsaved.get(path)) or load_source(path, self.encoding)

    def load_if_present(self, path: Path) -> Source | None:
        return self.load(path) if os.access(path, os.F_OK) or path in self.unsaved else None


class LineShape(NamedTuple):
    """How a format's lines look, for telling it in a file whose name does not."""

    pattern: str
    """A regular expression that matches at the start of each line."""
    example: str = ""
    comments: tuple[str, ...] = (";;", "# ")

    def share(self, source: Source) -> float:
        """How many of the first lines match, from 0 to 1."""
        lines = source.first_lines(_LINES_THAT_TELL, self.comments)
        return len(list(filter(_compiled(self.pattern).match, lines))) / (len(lines) or 1)

    def fits(self, source: Source) -> bool:
        return self.share(source) > 0.5

    def odd_line(self, source: Source) -> int | None:
        """The number of the first line that does not match."""
        odd = next(filterfalse(_compiled(self.pattern).match, source.filled_lines(self.comments)), None)
        return None if odd is None else [line.lstrip("\ufeff") for line in source.lines].index(odd) + 1


class Holds(Flag):
    """What a format can write besides text. `convert` names what an input has and the output cannot hold."""

    IDS = auto()
    TIMES = auto()
    SPEAKERS = auto()
    RECORDINGS = auto()
    """Each row says which recording it is of. Without this or ids, a file holds one recording."""
    WORD_TIMES = auto()
    WORD_TIERS = auto()
    """Without it, timed words are first joined into utterances."""
    PAUSES = auto()
    """Without it, the blank rows of an `IntervalTier` are left out."""
    AUDIO_LINKS = auto()
    AUDIO_COMMANDS = auto()
    OTHER_COLUMNS = auto()
    SCORING_NOTATION = auto()
    """Without it, plain words are given in place of `(UH)` and `{ A / THE }`."""


class Files(Enum):
    """How a format divides a corpus into files."""

    ANY = auto()
    PER_SIDE = auto()
    PER_RECORDING = auto()
    """The writer is given each recording as one document, whichever files its tiers came from."""
    FOLDER = auto()
    """Only a whole folder is valid."""


class Writer:
    """Writes one output, from what `Format.write` gives for each document. A subclass can sort or merge."""

    files: ClassVar[Files] = Files.ANY
    columns: ClassVar[tuple[str, ...]] = ()
    """The names in `Tier.extras` that it writes."""
    suffix = ""
    """Of its files. By default, that of the format's pattern."""

    def __init__(self, format: "Format", path: Path | None = None, is_folder: bool = False) -> None:
        self.format, self.path, self.is_folder = format, path, is_folder
        suffixes = (pattern[1:] for pattern in format.patterns if re.fullmatch(r"\*\.\w+", pattern))
        self.suffix = self.suffix or next(suffixes, ".txt")

    @classmethod
    def files_of(cls, format: "Format") -> Files:
        """`files`, unless the times or speakers of several recordings would merge in one file."""
        holds = format.holds
        would_merge = holds & (Holds.TIMES | Holds.SPEAKERS) and not holds & (Holds.IDS | Holds.RECORDINGS)
        return Files.PER_RECORDING if would_merge and cls.files is Files.ANY else cls.files

    def write(self, document: Document) -> Any:
        """One document's part of the output: its text, or any data for `join` that pickles."""
        return self.format.write(document)

    def join(self, parts: Iterable[Any]) -> Iterator[str]:
        """Yields one file's text, in pieces."""
        return iter(parts)

    def folder(
        self, parts: Iterable[tuple[str, Any]], tell: Tell
    ) -> Iterator[tuple[str, Iterable[str] | None]]:
        """Yields each file's name with its text, or with None if it must be removed.

        Each part comes with the name of its input or recording. `tell` shows the user a note.
        """
        return ((name + self.suffix, self.join([part])) for name, part in parts)

    def channel_in_name(self) -> str:
        """The channel that `path` is named for, if a file of such a name may hold only that side."""
        return ""

    def drops(self, tier: Tier) -> Iterable[str]:
        """What is not written of this tier, beyond what `Format.holds` tells."""
        return ()


class Format:
    """A container for utterances, which knows nothing of their markup. Only `name` and `read` are needed."""

    plugin_kind: ClassVar[str] = "format"
    name: ClassVar[str]
    patterns: ClassVar[tuple[str, ...]] = ()
    """Globs for the file names that are surely this format. Letter case is ignored."""
    shared_patterns: ClassVar[tuple[str, ...]] = ()
    """Globs for names that may be this format, if `fits` agrees."""
    line_shapes: ClassVar[tuple[LineShape, ...]] = ()
    yields_to: ClassVar[tuple[str, ...]] = ()
    """The narrower formats, whose files have this one's shape too."""
    checks_own_lines: ClassVar[bool] = False
    """True if `read` leaves no time or label in the text, so that the engine need not look for one."""
    convention: ClassVar[str | None] = None
    """The convention that its files are usually in."""
    convention_is_certain: ClassVar[bool] = True
    """False if its files are typed under other conventions too, so that `--fix` needs one chosen."""
    moves_times: ClassVar[bool] = True
    """False if a fix must not write seconds at a `Place`'s start and end, which may hold a duration."""
    holds: ClassVar[Holds] = Holds(0)
    writer: ClassVar[type[Writer]] = Writer
    word_writer: ClassVar[type[Writer] | None] = None
    """What `align` writes with, if word times are kept in a file of their own that lists every token."""

    def read(self, source: Source, reading: Reading) -> Document:
        """Returns the file's tiers. Raises a `ReadError` that names the line if it is malformed."""
        raise NotImplementedError

    def write(self, document: Document) -> str:
        """Returns the document as this format's text. Raises a `ContentError` if it cannot hold it."""
        raise NotImplementedError

    def is_declared_by(self, source: Source) -> bool:
        """Whether the text opens as only this format's does. That counts as much as a file's name."""
        return False

    def fits(self, source: Source) -> bool:
        """Whether the text has this format's shape, but for slips."""
        return any(map(methodcaller("fits", source), self.line_shapes))

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        """Whether a search should take the file that opens with `head`.

        Override it if files of other kinds match `patterns` too. Else it is not asked of those that match.
        """
        return self.fits(head)

    def main_file(self, path: str) -> str:
        """The file to read when given this one, which may be only its companion."""
        return path

    def utterance_speakers(self, source: Source) -> list[tuple[str, str]] | None:
        """Each utterance's id and speaker, if the file is this format's list of those. For `testset`."""
        return None

    def companions_in(self, names: Collection[str]) -> Collection[str]:
        """Those of a folder's entries that belong to a transcript in it, and are not to be searched."""
        return ()

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        """The edits that put `text` in place of part of an utterance's text, escaped as needed."""
        return [Edit(*utterance.place.locate(characters), text)]

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        """The edits that move an utterance's start or end; none if that cannot be done."""
        span: Span | None = getattr(utterance.place, edge)
        if span is None or not self.moves_times:
            return []
        decimals = len(utterance.tier.source.text[slice(*span)].partition(".")[2])
        return [Edit(*span, format_time(time, min(decimals, 6)))]

    def add_tier(self, document: Document, name: str, spans: Sequence[tuple[int, int, str]]) -> list[Edit]:
        """The edits that add a tier of (start, end, label) to the file; none if it cannot hold one."""
        return []

    def fix_companions(self, before: Document, after: Document) -> tuple[list[Source], list[str]]:
        """The companion files, edited to match a fix; and notes on what could not be."""
        return [], []
