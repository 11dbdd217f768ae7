"""What a format plugin provides, and what it is given."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from conventions.io.decoding import load_source
from conventions.model.document import Document
from conventions.model.source import Edit, Source, Span
from conventions.model.tier import Tier, Utterance
from conventions.model.time import format_time

_LINES_THAT_TELL = 200


class Reading(NamedTuple):
    """The user's choices for reading a file, and the way to its companion files."""

    encoding: str = "utf-8"
    tiers: Sequence[str] = ()
    columns: Mapping[str, str] = {}
    unsaved: Mapping[Path, Source] = {}
    """Sources that stand in for what is on disk."""
    is_hypothesis: bool = False
    """The file is a recogniser's, and may hold the reference too."""

    def load(self, path: Path) -> Source:
        return (self.unsaved and self.unsaved.get(path)) or load_source(path, self.encoding)

    def load_if_present(self, path: Path) -> Source | None:
        return self.load(path) if os.path.exists(path) or path in self.unsaved else None


class FollowUp(NamedTuple):
    """What a fix means for a document's companion files."""

    sources: Sequence[Source] = ()
    """The companions, edited to match."""
    notes: Sequence[str] = ()
    """What could not be kept in step."""


class Format:
    """A container for utterances. It knows nothing of the markup inside them."""

    plugin_kind: ClassVar[str] = "format"
    name: ClassVar[str]
    patterns: ClassVar[tuple[str, ...]] = ()
    """Lower-case globs for the file names that are surely this format."""
    shared_patterns: ClassVar[tuple[str, ...]] = ()
    """Globs for names that may be this format, if `fits` agrees."""
    line_shape: ClassVar[str] = ""
    """A regular expression that matches the start of each line, if the format has such a thing."""
    example: ClassVar[str] = ""
    """A well-formed line, for messages."""
    yields_to: ClassVar[tuple[str, ...]] = ()
    """The narrower formats, whose files have this one's shape too."""
    is_last_resort: ClassVar[bool] = False
    """It reads any text that fits no other format."""
    has_lookalikes: ClassVar[bool] = False
    """Files of other kinds match `patterns` too, so a search asks `is_transcript`."""
    convention: ClassVar[str | None] = None
    """The convention that its files are usually in."""
    convention_is_certain: ClassVar[bool] = True
    """False if its files are typed under other conventions too, so that `--fix` needs one chosen."""
    suffix: ClassVar[str] = ".txt"
    """Of the files that it writes."""
    holds: ClassVar[tuple[str, ...]] = ()
    """What its writer keeps besides text, of `ids`, `times`, `speakers`, `word times`, `rows of words`,
    `audio links`, `audio commands`, `blank silences`, `other columns`, and names in `Tier.extras`.
    Without `scoring notation`, it is given plain words in place of `(UH)` and `{ A / THE }`."""
    one_recording_a_file: ClassVar[bool] = False
    writes_folder: ClassVar[Literal["always", "by default", "if asked"]] = "if asked"

    def fits(self, source: Source) -> bool:
        """Whether the text has this format's shape, but for slips."""
        return bool(self.line_shape) and self.share_of_lines(source, self.line_shape) > 0.5

    @staticmethod
    def share_of_lines(source: Source, pattern: str) -> float:
        """How many of the first lines start with a match, from 0 to 1."""
        lines = [line for _, line in islice(_telling_lines(source), _LINES_THAT_TELL)]
        return sum(map(bool, map(re.compile(pattern).match, lines))) / max(len(lines), 1)

    def odd_line(self, source: Source) -> int | None:
        """The number of the first line that lacks `line_shape`."""
        has_shape = re.compile(self.line_shape).match
        return next((number for number, line in _telling_lines(source) if not has_shape(line)), None)

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        """Whether a search of a folder should take the file that opens with `head`."""
        return self.fits(head)

    def copies_in(self, names: Collection[str]) -> Collection[str]:
        """Those of a folder's entries that only repeat a transcript of this format in it."""
        return ()

    def main_file(self, path: str) -> str:
        """The file to read when given this one, which may be only its companion."""
        return path

    def utterance_speakers(self, source: Source) -> list[tuple[str, str]] | None:
        """Each utterance's id and speaker, if the file is this format's list of those. For `testset`."""
        return None

    def read(self, source: Source, reading: Reading) -> Document:
        """Raises a `ReadError` that names the line if the file is malformed."""
        raise NotImplementedError

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        """The edits that put `text` in place of part of an utterance's text, escaped as needed."""
        return [Edit(*utterance.place.locate(characters), text)]

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        """The edits that move an utterance's start or end; none if that cannot be done."""
        span: Span | None = getattr(utterance.place, edge)
        if span is None:
            return []
        decimals = len(utterance.tier.source.text[slice(*span)].partition(".")[2])
        return [Edit(*span, format_time(time, min(decimals, 6)))]

    def add_tier(self, document: Document, name: str, spans: Sequence[tuple[int, int, str]]) -> list[Edit]:
        """The edits that add a tier of (start, end, label) to the file; none if it cannot hold one."""
        return []

    def follow(self, before: Document, after: Document) -> FollowUp:
        """Keep companion files in step with a fix that turned `before` into `after`."""
        return FollowUp()

    def write(self, document: Document) -> str:
        """The document as this format's text."""
        raise NotImplementedError

    def join(self, written: Iterable[str]) -> Iterator[str]:
        """One file's text, in pieces, from what `write` gave for several documents."""
        return iter(written)

    def write_files(self, document: Document) -> Mapping[str, str]:
        """The document as files for a folder, by name."""
        recording = document.tiers[0].recording if self.one_recording_a_file and document.tiers else ""
        name = recording or Path(document.path.name.removesuffix(".gz")).stem
        return {name + self.suffix: "".join(self.join([self.write(document)]))}

    def join_files(
        self, written: Iterable[Mapping[str, str]], tell: Callable[[str], None]
    ) -> Iterator[tuple[str, str | None]]:
        """A folder's files, from what `write_files` gave. None is for a name that must not be there."""
        return (file for files in written for file in files.items())

    def for_output(self, path: Path) -> "Format":
        """The writer for this path, if its name chooses among forms of the format."""
        return self

    def drops(self, tier: Tier) -> Iterable[str]:
        """What the writer leaves out of this tier, though `holds` names it."""
        return ()


def _telling_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Those that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(source.lines, 1):
        if line.strip() and not line.startswith((";;", "# ")):
            yield number, line
